// One score: a field to type it in, and a scale to click, tap or drag on. It has no default.

const STEPS = { ArrowUp: 5, ArrowDown: -5 };
const DRAG_PIXELS = 8;
const ADVICE = "Type a whole number from 0 to 100.";

export const isDigit = (text) => /^\p{Nd}$/u.test(text);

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

  // What is typed next takes the place of the score. A text's first field shows the text as well.
  focus() {
    const isFirst = !this.row.previousElementSibling.matches(".score");
    this.input.focus({ preventScroll: true });
    this.input.select();
    (isFirst ? this.row.closest(".rated") : this.row).scrollIntoView({ block: "nearest" });
  }

  insist() {
    if (!this.input.value.trim()) this.#say("This needs a score before you go on.");
    this.focus();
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
  #followPointer(scale) {
    let startX = null;
    let isDragging = false;
    const chooseAt = ({ clientX }) => {
      const { left, width } = scale.querySelector(".track").getBoundingClientRect();
      this.#choose((100 * (clientX - left)) / width);
    };
    scale.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      event.preventDefault();
      scale.setPointerCapture(event.pointerId);
      startX = event.clientX;
      isDragging = event.pointerType === "mouse";
      if (isDragging) chooseAt(event);
    });
    scale.addEventListener("pointermove", (event) => {
      if (startX === null) return;
      isDragging ||= Math.abs(event.clientX - startX) > DRAG_PIXELS;
      if (isDragging) chooseAt(event);
    });
    scale.addEventListener("pointerup", (event) => {
      if (startX === null) return;
      chooseAt(event);
      if (event.pointerType !== "mouse") return;
      this.input.focus({ preventScroll: true });
      this.input.select();
    });
    scale.addEventListener("lostpointercapture", () => (startX = null));
  }
}

// Unicode keeps the digits of each script in a run from 0 to 9, and some runs follow each other.
function valueOfDigit(digit) {
  const code = digit.codePointAt(0);
  let before = 0;
  while (isDigit(String.fromCodePoint(code - before - 1))) before++;
  return before % 10;
}
