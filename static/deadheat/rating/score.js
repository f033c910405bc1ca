// One score: a field to type it in, and a scale to click, tap or drag on. It has no default.

import { isDigit } from "./keys.js";
import { speak } from "./status.js";

const STEPS = { ArrowUp: 5, ArrowDown: -5 };
const DRAG_PIXELS = 8;
const ADVICE = "Type a whole number from 0 to 100.";

export class ScoreField {
  constructor(row, onChange) {
    this.row = row;
    this.input = row.querySelector("input");
    this.onChange = onChange;
    row.querySelector(".track").hidden = false;
    this.input.addEventListener("input", () => {
      this.#draw();
      onChange();
    });
    this.input.addEventListener("mousedown", (event) => {
      event.preventDefault();
      this.#select();
    });
    this.input.addEventListener("keydown", (event) => {
      if (!(event.key in STEPS) || this.score === null) return;
      event.preventDefault();
      this.#choose(this.score + STEPS[event.key]);
      this.input.select();
    });
    this.#followPointer(row.querySelector(".scale"));
    this.#draw();
  }

  // This is null while the field is blank, or holds anything but a score.
  get score() {
    const typed = [...this.input.value.trim()];
    if (!typed.length || !typed.every(isDigit)) return null;
    const number = Number(typed.map(valueOfDigit).join(""));
    return number <= 100 ? number : null;
  }

  set score(number) {
    this.input.value = number ?? "";
    this.#draw();
  }

  // A text's first field shows the text as well.
  focus() {
    const isFirst = !this.row.previousElementSibling.matches(".score");
    this.#select();
    (isFirst ? this.row.closest(".rated") : this.row).scrollIntoView({ block: "nearest" });
  }

  insist() {
    const problem = this.input.value.trim() ? ADVICE : "This needs a score before you go on.";
    this.#say(problem);
    // The focus may be in the field already, and a screen reader would then say nothing.
    speak(problem);
    this.focus();
  }

  // What is typed next takes the place of the score.
  #select() {
    this.input.focus({ preventScroll: true });
    this.input.select();
  }

  #choose(number) {
    const score = Math.max(0, Math.min(100, Math.round(number)));
    if (score === this.score) return;
    this.score = score;
    this.onChange();
  }

  #draw() {
    const { score } = this;
    this.row.classList.toggle("given", score !== null);
    this.row.style.setProperty("--score", `${score ?? 0}%`);
    this.#say(score === null && this.input.value.trim() ? ADVICE : "");
  }

  #say(problem) {
    this.row.querySelector(".problem").textContent = problem;
    this.input.setAttribute("aria-invalid", Boolean(problem));
  }

  // A range input always has a value, and a finger that scrolls across one can change it.
  // A click on the words of an anchor gives exactly its score.
  #followPointer(scale) {
    let start = null;
    let isDragging = false;
    const scoreAt = ({ clientX }) => {
      const { left, width } = scale.querySelector(".track").getBoundingClientRect();
      return (100 * (clientX - left)) / width;
    };
    scale.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      event.preventDefault();
      scale.setPointerCapture(event.pointerId);
      const anchor = event.target.closest("[data-score]")?.dataset.score;
      start = { x: event.clientX, y: event.clientY, anchor };
      isDragging = event.pointerType === "mouse" && !anchor;
      if (isDragging) this.#choose(scoreAt(event));
    });
    scale.addEventListener("pointermove", (event) => {
      if (!start) return;
      // A thumb that scrolls the page drifts sideways too.
      const [across, down] = [event.clientX - start.x, event.clientY - start.y].map(Math.abs);
      isDragging ||= across > Math.max(DRAG_PIXELS, 2 * down);
      if (isDragging) this.#choose(scoreAt(event));
    });
    scale.addEventListener("pointerup", (event) => {
      if (!start) return;
      this.#choose(start.anchor && !isDragging ? Number(start.anchor) : scoreAt(event));
      if (event.pointerType === "mouse") this.#select();
    });
    scale.addEventListener("lostpointercapture", () => (start = null));
  }
}

// Unicode keeps the digits of each script in a run from 0 to 9, and some runs follow each other.
function valueOfDigit(digit) {
  const code = digit.codePointAt(0);
  let before = 0;
  while (isDigit(String.fromCodePoint(code - before - 1))) before++;
  return before % 10;
}
