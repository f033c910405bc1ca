// Marking errors by mouse or by touch: a selection, or a click on a word, brings up a small menu.

import { overlap } from "./text.js";

// For each card, this has the function that shows or hides its menu.
const menus = new WeakMap();
// The menu would be in the way of a mouse that is still selecting, and keys have no use for it.
let isSelecting = false;
let usesKeys = false;
// A phone may drop the selection between the touch on the menu and its click.
let isOnMenu = false;

function updateMenus() {
  if (isOnMenu) return;
  for (const card of document.querySelectorAll(".rated")) menus.get(card)?.();
}

document.addEventListener("selectionchange", updateMenus);
document.addEventListener("keydown", (event) => {
  // Shift and a click make a selection longer.
  usesKeys = event.key !== "Shift";
  isOnMenu = false;
});
document.addEventListener("pointerdown", (event) => {
  usesKeys = false;
  isSelecting = event.pointerType === "mouse";
  isOnMenu = Boolean(event.target.closest(".marker"));
});
document.addEventListener("pointerup", () => {
  isSelecting = false;
  updateMenus();
});

export function pickByPointer(card, marks) {
  const { text } = marks;
  const menu = card.querySelector(".marker");
  let span = null;

  menus.set(card, () => {
    span = isSelecting || usesKeys ? null : text.selected();
    menu.hidden = !span;
    if (!span) return;
    menu.querySelector("[value='']").hidden = !marks.spans.some((mark) => overlap(mark, span));
    placeAt(menu, text.boxes(span).at(-1) ?? text.element.getBoundingClientRect(), card);
  });

  text.element.addEventListener("click", ({ clientX: x, clientY: y }) => {
    if (text.selected()) return;
    const isHit = (box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
    const hit = [...marks.spans, ...text.units("word")].find((one) => text.boxes(one).some(isHit));
    if (hit) text.select(hit);
  });

  menu.addEventListener("mousedown", (event) => event.preventDefault());
  menu.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (!button) return;
    marks.mark(span, button.value);
    getSelection().removeAllRanges();
    isOnMenu = false;
    menu.hidden = true;
  });
}

// The menu goes under the box, or over it where the foot of the window would hide it.
function placeAt(menu, box, card) {
  const frame = card.getBoundingClientRect();
  const centred = box.left + box.width / 2 - frame.left - menu.offsetWidth / 2;
  menu.style.left = `${Math.max(0, Math.min(centred, frame.width - menu.offsetWidth))}px`;
  const isOver = box.bottom + 2 * menu.offsetHeight > window.innerHeight;
  menu.classList.toggle("over", isOver);
  menu.style.top = `${(isOver ? box.top : box.bottom) - frame.top}px`;
}
