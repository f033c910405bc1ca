// Brings one screen to life: each change goes to the outbox, and Enter leads from score to score.

import { nameOfKey } from "./keys.js";
import { ErrorMarks } from "./marks.js";
import * as outbox from "./outbox.js";
import { pickByKeys } from "./pick-by-keys.js";
import { pickByPointer } from "./pick-by-pointer.js";
import { ScoreField } from "./score.js";

// A browser's clock may be wrong by years, so answers go by the site's.
const CLOCK_OFFSET_MS = Number(document.querySelector("main").dataset.now) - Date.now();

export function setUpScreen(main, { goOn, goBack, fromEnd }) {
  const form = main.querySelector(".bench form");
  const cards = [...main.querySelectorAll(".rated")];
  const fields = cards.flatMap((card) => setUpCard(card, main.dataset.answers));
  const firstOpen = () => fields.find((field) => field.score === null);

  function stepOn(index) {
    if (fields[index].score === null) fields[index].insist();
    else if (index + 1 < fields.length) fields[index + 1].focus();
    else leave();
  }

  function stepBack(index) {
    if (index > 0) fields[index - 1].focus();
    else goBack({ fromEnd: true });
  }

  function leave() {
    outbox.send();
    if (firstOpen()) return firstOpen().insist();
    // Digits that are typed while the next screen loads must not land in this one.
    form.querySelector("[value=on]").focus({ preventScroll: true });
    goOn();
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (event.submitter?.value === "back") goBack();
    else leave();
  });

  main.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    // A key that is held down must not run through a whole passage.
    if (event.repeat) return event.preventDefault();
    if (event.target.matches("a, button, summary")) return;
    event.preventDefault();
    outbox.send();
    const around = event.target.closest(".score, .rated");
    const index = fields.findIndex((field) => around?.contains(field.input));
    if (event.shiftKey) stepBack(index);
    else if (around) stepOn(index);
    else (firstOpen() ?? fields.at(-1)).focus();
  });

  // After a click elsewhere on the page, a digit still goes to the first score that is lacking.
  main.addEventListener("keydown", (event) => {
    const isTyping = document.activeElement.matches("input");
    if (nameOfKey(event) === "digit" && !isTyping) firstOpen()?.focus();
  });

  followProgress(main, fields);
  offerLookUps(main);
  main.querySelector(".keys").hidden = false;
  showCurrentSegment(main.querySelector(".document"));
  // On a phone, the focus in a field would bring up a keyboard that hides the text.
  if (matchMedia("(pointer: coarse)").matches) main.querySelector("h1").focus();
  else (fromEnd ? fields.at(-1) : (firstOpen() ?? fields[0])).focus();
}

// Returns the card's score fields.
function setUpCard(card, path) {
  const place = Number(card.dataset.place);
  const fields = [...card.querySelectorAll(".score")].map((row) => new ScoreField(row, save));
  const marks = "errors" in card.dataset ? new ErrorMarks(card, save) : null;
  let revision = Number(card.dataset.revision);

  function save() {
    // The time orders the answers of several tabs and devices, even if none has seen the others'.
    revision = Math.max(Date.now() + CLOCK_OFFSET_MS, revision + 1);
    const scores = fields.map((field) => field.score);
    outbox.put(path, { place, scores, errors: marks?.errors, revision });
    card.dispatchEvent(new Event("answered", { bubbles: true }));
  }

  const newer = outbox.newestAnswer(path, place);
  if (newer?.revision > revision) {
    revision = newer.revision;
    fields.forEach((field, index) => (field.score = newer.scores[index]));
    if (marks) marks.errors = newer.errors;
  } else if (fields.some(({ input }) => input.value !== input.defaultValue)) {
    save(); // It was typed before this script had loaded.
  }
  if (marks) pickByKeys(card, marks, fields);
  if (marks?.text) pickByPointer(card, marks);
  return fields;
}

// The bar comes with the number of screens before this one, and grows with each score.
function followProgress(main, fields) {
  const bar = main.querySelector("progress");
  const screensBefore = bar.value;
  const draw = () => {
    const given = fields.filter((field) => field.score !== null);
    bar.value = screensBefore + given.length / fields.length;
  };
  main.addEventListener("answered", draw);
  draw();
}

// "?" leads to the instructions and "S" to the source, where the arrows scroll. The same key or
// Escape leads back to where the rater was.
function offerLookUps(main) {
  const fold = main.querySelector(".about details");
  const places = new Map([
    ["?", fold.querySelector("summary")],
    ["s", main.querySelector(".current a") ?? main.querySelector(".current")],
  ]);
  let cameFrom = null;
  main.addEventListener("keydown", (event) => {
    const key = nameOfKey(event);
    const place = places.get(key);
    const isAway = [...places.values()].includes(event.target);
    if (!place && !(key === "Escape" && isAway)) return;
    event.preventDefault();
    if (!isAway) cameFrom = event.target;
    fold.open = key === "?" && !fold.open;
    if (fold.open) place.focus();
    else if (key === "s" && place !== event.target) place.focus({ preventScroll: true });
    else cameFrom?.focus();
  });
}

// Scrolls the document to the current segment, with a little of what precedes it if there is room.
// It does so again when the lines break anew, as they do when a phone is turned.
function showCurrentSegment(box) {
  if (!box) return;
  const current = box.querySelector(".current");
  let width = null;
  new ResizeObserver(() => {
    if (box.offsetWidth === width) return;
    width = box.offsetWidth;
    const spare = Math.max(0, box.clientHeight - current.offsetHeight);
    box.scrollTop = current.offsetTop - Math.min(spare / 2, box.clientHeight / 5);
  }).observe(box);
}
