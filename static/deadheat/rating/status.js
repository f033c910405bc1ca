// What the page says about saving and the connection, and what it tells only screen readers.

const status = document.getElementById("saving-status");
const trouble = document.getElementById("saving-trouble");
const spoken = document.getElementById("spoken");
// The cause is said before what follows from it.
const troubles = new Map([["connection", ""]]);

export function showStatus(text, { isSettled = false } = {}) {
  status.classList.toggle("settled", isSettled);
  status.textContent = text;
}

// Shows a sentence until another on the same topic takes its place. An empty one takes it away.
export function showTrouble(topic, sentence) {
  troubles.set(topic, sentence);
  const text = [...troubles.values()].filter(Boolean).join(" ");
  // A screen reader would read the same words again if they were set again.
  if (trouble.textContent !== text) trouble.textContent = text;
}

export function speak(text) {
  spoken.textContent = text;
}
