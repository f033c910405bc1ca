// Starts the script of a rater's pages. Scoring works without it, as a plain form.

import { startNavigation } from "./navigation.js";
import * as outbox from "./outbox.js";

outbox.start();
const screen = document.querySelector("main.screen");
if (screen) startNavigation(screen);

// The start page offers work by what the server has, so answers that still wait must go first.
for (const form of document.querySelectorAll("form.go-on")) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await outbox.send();
    form.submit();
  });
}
