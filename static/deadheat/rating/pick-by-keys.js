// Marking errors by keyboard. The keys work from a text's score too, and a digit leads back there.

import { nameOfKey } from "./keys.js";
import { speak } from "./status.js";
import { covers } from "./text.js";

const NEXT_SEVERITY = { "": "minor", minor: "major", major: "" };

export function pickByKeys(card, marks, fields) {
  const cursor = marks.text && new Cursor(marks.text);
  if (cursor) makeFocusable(marks.text.element, card);

  function changeMark(next) {
    const selected = marks.text.selected();
    if (!selected) return;
    const span = marks.spans.find((mark) => covers(mark, selected)) ?? selected;
    marks.mark(span, next(span.severity ?? ""));
    marks.text.select(span);
  }

  // Returns whether the key was one of ours.
  function act(key, { target, shiftKey }) {
    const inText = target.matches(".output");
    if (key === "o") marks.markOmission(NEXT_SEVERITY[marks.omission]);
    else if (!cursor) return false;
    else if (key === "ArrowLeft" || key === "ArrowRight") {
      cursor.step((key === "ArrowLeft") === (marks.text.element.dir === "rtl"), shiftKey);
    } else if (key === "c") cursor.switchUnit();
    else if (key === "m") changeMark((severity) => NEXT_SEVERITY[severity]);
    else if (!inText) return false;
    else if (key === "ArrowUp") cursor.stepLine(false, shiftKey);
    else if (key === "ArrowDown") cursor.stepLine(true, shiftKey);
    else if (key === "Delete" || key === "Backspace") changeMark(() => "");
    else if (key === "Escape") fields[0].focus();
    else return false;
    return true;
  }

  card.addEventListener("keydown", (event) => {
    const key = nameOfKey(event);
    if (act(key, event)) event.preventDefault();
    else if (key === "digit" && !event.target.matches("input")) {
      // The browser then types the digit into the field.
      (fields.find((field) => field.score === null) ?? fields[0]).focus();
    }
  });
}

// In a text box, a screen reader lets the keys through.
function makeFocusable(output, card) {
  output.tabIndex = 0;
  output.setAttribute("role", "textbox");
  output.setAttribute("aria-readonly", "true");
  output.setAttribute("aria-multiline", "true");
  output.setAttribute("aria-labelledby", card.getAttribute("aria-labelledby"));
  output.setAttribute("aria-describedby", "keys");
}

// Moves the selection through a text. It reaches from the unit `anchor` to the unit `head`.
class Cursor {
  granularity = "word";
  anchor = null;
  head = null;

  constructor(text) {
    this.text = text;
  }

  step(forward, extend) {
    this.#followPointer();
    const units = this.text.units(this.granularity);
    const from = this.head && (extend ? this.head : this.#span());
    const unit = forward
      ? units.find(({ end }) => !from || end > from.end)
      : units.findLast(({ start }) => !from || start < from.start);
    this.#moveTo(unit ?? this.head, extend);
  }

  // Moves to the nearest unit on the next line, or on the one before.
  stepLine(down, extend) {
    this.#followPointer();
    const from = this.head && this.text.boxes(this.head)[0];
    if (!from) return this.step(down, extend);
    const gapTo = (box) => (down ? box.top - from.top : from.top - box.top);
    const onOtherLines = this.text
      .units(this.granularity)
      .map((unit) => ({ unit, box: this.text.boxes(unit)[0] }))
      .filter(({ box }) => box && gapTo(box) > from.height / 2);
    // A line counts for more than any distance within it.
    const distance = ({ box }) => gapTo(box) * 1000 + Math.abs(box.left - from.left);
    const [nearest] = onOtherLines.sort((a, b) => distance(a) - distance(b));
    this.#moveTo(nearest?.unit ?? this.head, extend);
  }

  switchUnit() {
    this.#followPointer();
    this.granularity = this.granularity === "word" ? "grapheme" : "word";
    const from = this.head ? this.#span().start : 0;
    this.#moveTo(this.text.units(this.granularity).find(({ end }) => end > from));
  }

  // Goes on from a selection that was made in another way.
  #followPointer() {
    const selected = this.text.selected();
    if (!selected) return;
    const isOwn = this.head && covers(selected, this.#span()) && covers(this.#span(), selected);
    if (!isOwn) this.anchor = this.head = selected;
  }

  #moveTo(unit, extend = false) {
    if (!unit) return;
    this.head = unit;
    if (!extend || !this.anchor) this.anchor = unit;
    this.text.element.focus({ preventScroll: true });
    this.text.select(this.#span());
    this.#keepInView();
    speak(this.text.slice(this.#span()));
  }

  #span() {
    const { anchor, head } = this;
    return { start: Math.min(anchor.start, head.start), end: Math.max(anchor.end, head.end) };
  }

  // The card's scroll margins say how much of the window lies under the source and the keys.
  #keepInView() {
    const [box] = this.text.boxes(this.head);
    if (!box) return;
    const style = getComputedStyle(this.text.element.closest(".rated"));
    const above = box.top - parseFloat(style.scrollMarginTop);
    const below = box.bottom + parseFloat(style.scrollMarginBottom) - window.innerHeight;
    window.scrollBy(0, Math.min(above, 0) + Math.max(below, 0));
  }
}
