// Search, order and pages for a comparison that stands alone. Without this, all segments show.
// The search follows the rules of scoring/comparison/search.py.

const SEGMENTS_A_PAGE = 20;

const UNSPACED = ["Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan"]
  .map((script) => `\\p{Script=${script}}`)
  .join("");
const SPACED_LETTER = `(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}]`;
// Only the first space between two words tells anything. Tokenizers add others around punctuation.
const IDLE_SPACE = new RegExp(` (?:(?<!${SPACED_LETTER} )|(?! *${SPACED_LETTER}))`, "gu");

const controls = document.getElementById("controls");
const chosenNote = document.getElementById("chosen");
const showAllLink = chosenNote.querySelector("a");
const list = document.getElementById("list");
const pages = document.querySelector(".pages");
const count = document.getElementById("count");
const { q: searchBox, order } = controls.elements;
const ngramLinks = [...document.querySelectorAll("[data-ngram]")];
const graphemes = new Intl.Segmenter();

// The page comes with the segments that are best for the first system at the top.
const segments = [...list.children].map(readSegment);
// This is the link of the n-gram that the reader chose, until they change the search box.
let chosenLink = null;
let currentPage = 0;

function readSegment(node) {
  return {
    node,
    place: Number(node.dataset.place),
    foldedTexts: [...node.querySelectorAll("dd")].map((cell) => fold(cell.textContent)),
    ngramHits: JSON.parse(node.dataset.hits),
  };
}

// Returns the text without what a search ignores: case, Unicode form and idle spaces.
function fold(text) {
  return foldCharacters(text).replace(IDLE_SPACE, "");
}

function foldCharacters(text) {
  // JavaScript has no case folding. The way through upper case makes "ss" of "ß", as that does.
  const lower = text.normalize().toLowerCase().toUpperCase().toLowerCase();
  const caseless = lower.replaceAll("ς", "σ").replaceAll("i\u0307", "i");
  return caseless.replace(/\p{White_Space}/gu, " ").normalize();
}

// Returns the folded text and the numbers of the n-grams to look for.
function currentSearch() {
  if (chosenLink) return { text: "", ngrams: [chosenLink.dataset.ngram] };
  const text = fold(searchBox.value);
  const printedSo = ngramLinks.filter((link) => fold(link.textContent) === text);
  return { text, ngrams: printedSo.map((link) => link.dataset.ngram) };
}

function isFound(segment, { text, ngrams }) {
  if (!text && !ngrams.length) return true;
  if (text && segment.foldedTexts.some((folded) => folded.includes(text))) return true;
  return segment.ngramHits.some((hits) => ngrams.some((ngram) => ngram in hits));
}

// Returns the segments that the search finds, in the chosen order.
function findSegments(search) {
  const found = segments.filter((segment) => isFound(segment, search));
  if (order.value === "b") found.reverse();
  if (order.value === "source") found.sort((one, other) => one.place - other.place);
  return found;
}

// Returns the spans of whole graphemes in which the text, once folded, has `wanted`.
function spansOfText(wanted, text) {
  if (!wanted) return [];
  let spaced = "";
  const spacedOrigins = []; // Each unit of `spaced` came from the grapheme with this span.
  for (const { segment: grapheme, index } of graphemes.segment(text)) {
    spaced += foldCharacters(grapheme);
    const span = { start: index, end: index + grapheme.length };
    while (spacedOrigins.length < spaced.length) spacedOrigins.push(span);
  }
  const idle = new Set([...spaced.matchAll(IDLE_SPACE)].map((space) => space.index));
  const origins = spacedOrigins.filter((_, at) => !idle.has(at));
  const folded = spaced.replace(IDLE_SPACE, "");

  const spans = [];
  let start = folded.indexOf(wanted);
  while (start >= 0) {
    const end = start + wanted.length;
    spans.push({ start: origins[start].start, end: origins[end - 1].end });
    start = folded.indexOf(wanted, end);
  }
  return spans;
}

// Returns the spans of the n-grams. They come in code points, and a browser counts in UTF-16.
function spansOfNgrams(ngrams, hits, text) {
  const offsets = [0];
  for (const character of text) offsets.push(offsets.at(-1) + character.length);
  return ngrams
    .flatMap((ngram) => hits[ngram] ?? [])
    .map(([start, end]) => ({ start: offsets[start], end: offsets[end] }));
}

// Returns the spans in order, with those that overlap or touch made into one.
function merged(spans) {
  const result = [];
  for (const span of spans.toSorted((one, other) => one.start - other.start)) {
    const last = result.at(-1);
    if (last && span.start <= last.end) last.end = Math.max(last.end, span.end);
    else result.push({ ...span });
  }
  return result;
}

// Frames each span of a cell. A mark of differing words that reaches across its edge is cut there.
function frame(cell, spans) {
  const pieces = [...cell.childNodes];
  const length = cell.textContent.length;
  let at = 0; // This piece is the next to be read.
  let pieceStart = 0;
  let done = 0;

  function copyTo(end, parent) {
    while (done < end) {
      const whole = pieces[at].textContent;
      const copy = pieces[at].cloneNode();
      copy.textContent = whole.slice(done - pieceStart, end - pieceStart);
      parent.append(copy);
      done += copy.textContent.length;
      if (done === pieceStart + whole.length) {
        at += 1;
        pieceStart = done;
      }
    }
  }

  cell.replaceChildren();
  for (const span of spans) {
    copyTo(span.start, cell);
    const mark = cell.appendChild(document.createElement("mark"));
    mark.className = "found";
    copyTo(span.end, mark);
  }
  copyTo(length, cell);
}

// Returns a copy of the segment's element in which the hits are framed.
function withHits(segment, search) {
  const node = segment.node.cloneNode(true);
  for (const [row, cell] of node.querySelectorAll("dd").entries()) {
    const ofText = spansOfText(search.text, cell.textContent);
    const ofNgrams = spansOfNgrams(search.ngrams, segment.ngramHits[row], cell.textContent);
    frame(cell, merged([...ofText, ...ofNgrams]));
  }
  return node;
}

// Shows the page of this number, counted from 0, or the nearest one that there is.
function showPage(number) {
  const search = currentSearch();
  const found = findSegments(search);
  const pageCount = Math.max(1, Math.ceil(found.length / SEGMENTS_A_PAGE));
  currentPage = Math.min(Math.max(number, 0), pageCount - 1);
  const start = currentPage * SEGMENTS_A_PAGE;
  const shown = found.slice(start, start + SEGMENTS_A_PAGE);
  list.replaceChildren(...shown.map((segment) => withHits(segment, search)));
  count.textContent = `Segments: ${found.length}. Page ${currentPage + 1} of ${pageCount}.`;

  chosenNote.hidden = !chosenLink;
  const noun = found.length === 1 ? "segment" : "segments";
  chosenNote.querySelector("span").textContent = `${found.length} ${noun}`;
  chosenNote.querySelector("bdi").textContent = searchBox.value;
}

// Shows the segments of the n-gram with this link, or all segments for null.
function choose(link) {
  chosenLink = link;
  searchBox.value = link?.textContent ?? "";
  showPage(0);
}

searchBox.addEventListener("input", () => (chosenLink = null));
controls.addEventListener("input", () => showPage(0));
controls.addEventListener("submit", (event) => event.preventDefault());
showAllLink.addEventListener("click", () => choose(null));
for (const link of ngramLinks) link.addEventListener("click", () => choose(link));
for (const button of pages.querySelectorAll("[data-step]")) {
  button.addEventListener("click", () => {
    showPage(currentPage + Number(button.dataset.step));
    controls.scrollIntoView();
  });
}

// The links come without an address and the controls hidden, as they need this script.
for (const link of [...ngramLinks, showAllLink]) link.href = "#segments";
controls.hidden = false;
pages.hidden = false;
showPage(0);
