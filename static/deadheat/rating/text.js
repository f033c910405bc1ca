// A text on the page, and the spans in it. A span is {start, end} in JavaScript's own UTF-16 units.

export class ShownText {
  constructor(element) {
    this.element = element;
    this.string = element.textContent;
  }

  slice({ start, end }) {
    return this.string.slice(start, end);
  }

  // Returns the span of each "word" or "grapheme" but for white space. Chinese has words too.
  units(granularity) {
    return [...new Intl.Segmenter(undefined, { granularity }).segment(this.string)]
      .filter(({ segment }) => segment.trim())
      .map(({ index, segment }) => ({ start: index, end: index + segment.length }));
  }

  // Returns the selection within this text, in whole characters and without space around it.
  selected() {
    const selection = getSelection();
    if (selection.isCollapsed || !this.element.contains(selection.anchorNode)) return null;
    const range = selection.getRangeAt(0);
    const span = {
      start: this.#offsetOf(range.startContainer, range.startOffset) ?? 0,
      end: this.#offsetOf(range.endContainer, range.endOffset) ?? this.string.length,
    };
    const touched = this.units("grapheme").filter((unit) => overlap(unit, span));
    return touched.length ? { start: touched[0].start, end: touched.at(-1).end } : null;
  }

  select({ start, end }) {
    getSelection().setBaseAndExtent(...this.#pointAt(start), ...this.#pointAt(end));
  }

  // Returns the span's boxes in the window, of which each line has at least one.
  boxes({ start, end }) {
    const range = new Range();
    range.setStart(...this.#pointAt(start));
    range.setEnd(...this.#pointAt(end));
    return [...range.getClientRects()].filter((box) => box.width > 0);
  }

  // Writes the text anew, with a `mark` element for each of these spans, which are in order.
  draw(marks) {
    const pieces = [];
    let written = 0;
    for (const mark of marks) {
      const element = document.createElement("mark");
      element.className = mark.severity;
      element.textContent = this.slice(mark);
      pieces.push(this.string.slice(written, mark.start), element);
      written = mark.end;
    }
    this.element.replaceChildren(...pieces, this.string.slice(written));
  }

  toCodePoints(offset) {
    return [...this.string.slice(0, offset)].length;
  }

  fromCodePoints(count) {
    return [...this.string].slice(0, count).join("").length;
  }

  #offsetOf(node, offset) {
    if (!this.element.contains(node)) return null;
    const before = new Range();
    before.setStart(this.element, 0);
    before.setEnd(node, offset);
    return before.toString().length;
  }

  #pointAt(offset) {
    const nodes = document.createTreeWalker(this.element, NodeFilter.SHOW_TEXT);
    let node = nodes.nextNode();
    while (offset > node.length) {
      offset -= node.length;
      node = nodes.nextNode();
    }
    return [node, offset];
  }
}

export function overlap(a, b) {
  return a.start < b.end && b.start < a.end;
}

export function covers(outer, inner) {
  return outer.start <= inner.start && inner.end <= outer.end;
}
