// Search, order and pages for a comparison that stands alone. Without this, all segments show.

const SEGMENTS_A_PAGE = 20;

const controls = document.getElementById("controls");
const list = document.getElementById("list");
const count = document.getElementById("count");
const { q: search, order } = controls.elements;

// The page comes with the segments that are best for the first system at the top.
const segments = [...list.children].map(readSegment);
let currentPage = 0;

function readSegment(node) {
  const texts = [...node.querySelectorAll("dd")].map((cell) => cell.textContent);
  return { node, place: Number(node.dataset.place), text: texts.join("\n").toLowerCase() };
}

// Returns the segments that hold the search text, in the chosen order.
function findSegments() {
  const wanted = search.value.trim().toLowerCase();
  const found = segments.filter((segment) => segment.text.includes(wanted));
  if (order.value === "b") found.reverse();
  if (order.value === "source") found.sort((one, other) => one.place - other.place);
  return found;
}

// Shows the page of this number, counted from 0, or the nearest one that there is.
function showPage(number) {
  const found = findSegments();
  const pageCount = Math.max(1, Math.ceil(found.length / SEGMENTS_A_PAGE));
  currentPage = Math.min(Math.max(number, 0), pageCount - 1);
  const start = currentPage * SEGMENTS_A_PAGE;
  const shown = found.slice(start, start + SEGMENTS_A_PAGE);
  list.replaceChildren(...shown.map((segment) => segment.node));
  count.textContent = `Segments: ${found.length}. Page ${currentPage + 1} of ${pageCount}.`;
}

controls.addEventListener("input", () => showPage(0));
controls.addEventListener("submit", (event) => event.preventDefault());
for (const button of document.querySelectorAll("[data-step]")) {
  button.addEventListener("click", () => {
    showPage(currentPage + Number(button.dataset.step));
    controls.scrollIntoView();
  });
}

// The controls come hidden, as they would do nothing without this script.
for (const node of document.querySelectorAll("[hidden]")) node.hidden = false;
showPage(0);
