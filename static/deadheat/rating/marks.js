// The errors that are marked in one text, and their list under it.

import { speak } from "./status.js";
import { overlap, ShownText } from "./text.js";

export class ErrorMarks {
  // Each is a span with a severity. They are in order, and do not overlap.
  spans = [];
  // This is the severity of what is missing, or "" if nothing is.
  omission = "";

  constructor(card, onChange) {
    this.card = card;
    this.onChange = onChange;
    const output = card.querySelector(".output");
    this.text = output && new ShownText(output);
    card.querySelector(".score").before(copyOf("marking"));
    card.querySelector(".omission").addEventListener("click", () => {
      this.markOmission("minor");
      card.querySelector("li:last-child .severity").focus();
    });
    this.errors = JSON.parse(card.dataset.errors);
  }

  // These are the errors as the server has them, with offsets in code points.
  get errors() {
    const offset = (units) => this.text.toCodePoints(units);
    const errors = this.spans.map((span) => [offset(span.start), offset(span.end), span.severity]);
    return this.omission ? [...errors, [null, null, this.omission]] : errors;
  }

  set errors(errors) {
    const offset = (count) => this.text.fromCodePoints(count);
    this.omission = errors.find(([start]) => start === null)?.[2] ?? "";
    this.spans = errors
      .filter(([start]) => start !== null)
      .map(([start, end, severity]) => ({ start: offset(start), end: offset(end), severity }));
    this.#draw();
  }

  // Marks the span in the place of all that it touches. Without a severity, it only removes those.
  mark({ start, end }, severity) {
    const span = { start, end, severity };
    this.spans = this.spans.filter((other) => !overlap(other, span));
    if (severity) this.spans.push(span);
    this.#changed(this.text.slice(span), severity);
  }

  markOmission(severity) {
    this.omission = severity;
    this.#changed("Something is missing", severity);
  }

  #changed(words, severity) {
    this.#draw();
    speak(`${words}: ${severity ? `${severity} error` : "not marked"}`);
    this.onChange();
  }

  #draw() {
    this.spans.sort((a, b) => a.start - b.start);
    this.text?.draw(this.spans);
    const rows = this.spans.map((span, index) => {
      const change = (to) => this.mark(span, to);
      const row = this.#row(index, this.text.slice(span), span.severity, change);
      row.querySelector("bdi").lang = this.text.element.lang;
      return row;
    });
    if (this.omission) {
      const change = (to) => this.markOmission(to);
      rows.push(this.#row(rows.length, "Something is missing", this.omission, change));
    }
    this.card.querySelector(".marked ul").replaceChildren(...rows);
    this.card.querySelector(".omission").hidden = Boolean(this.omission);
  }

  #row(index, words, severity, change) {
    const row = copyOf("marked-error");
    const other = severity === "minor" ? "major" : "minor";
    row.querySelector("bdi").textContent = words;
    Object.assign(row.querySelector("mark"), { className: severity, textContent: severity });
    // The list is made anew by each change, so the focus has to be put back into it.
    onClick(row.querySelector(".severity"), `${severity}: ${words}. Make it ${other}`, () => {
      change(other);
      this.card.querySelectorAll(".severity")[index].focus();
    });
    onClick(row.querySelector(".remove"), `Remove the mark: ${words}`, () => {
      change("");
      (this.text?.element ?? this.card.querySelector(".omission")).focus({ preventScroll: true });
    });
    return row;
  }
}

function copyOf(templateId) {
  return document.importNode(document.getElementById(templateId).content, true);
}

function onClick(button, title, act) {
  button.title = title;
  button.setAttribute("aria-label", title);
  button.addEventListener("click", act);
}
