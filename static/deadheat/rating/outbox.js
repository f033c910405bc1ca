// Keeps each answer in localStorage until the server has it, and sends it for as long as it takes.
//
// An answer is stored under its rater and not under their link, so that a new link delivers what a
// revoked one could not. To send one twice is harmless, as the server goes by its revision.

import { showStatus, showTrouble } from "./status.js";

const { rater, link } = document.body.dataset;
const PREFIX = `deadheat.answer.${rater}.`;
const TYPING_PAUSE_MS = 600;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 10_000;
export const TIMEOUT_MS = 20_000;

const waiting = new Map();
// This has the sent answers too, as a screen may have been fetched before they were given.
const newest = new Map();
let sending = null;
let timer;
let retryMs = FIRST_RETRY_MS;
let storageWorks = true;

// It gets the event "refused" when the server has turned an answer down for good.
export const events = new EventTarget();

export function start() {
  window.addEventListener("online", send);
  document.addEventListener("visibilitychange", send);
  window.addEventListener("beforeunload", (event) => {
    if (waiting.size && !storageWorks) event.preventDefault();
  });
  send();
}

// Takes an answer for the route at `path` under the rater's link, and sends it after a pause.
export function put(path, answer) {
  const key = keyOf(path, answer.place);
  remember(key, { path, answer, isFromThisPage: true });
  withStorage((storage) => storage.setItem(key, JSON.stringify({ path, answer })));
  showStatus("Saving…");
  sendIn(TYPING_PAUSE_MS);
}

export function newestAnswer(path, place) {
  return newest.get(keyOf(path, place))?.answer;
}

// Sends all that waits, and resolves to false if the server could not be reached.
export function send() {
  sending ??= sendAll().finally(() => (sending = null));
  return sending;
}

async function sendAll() {
  clearTimeout(timer);
  takeUpStored();
  // A Map's loop also visits what is added meanwhile.
  for (const [key, entry] of waiting) {
    const reply = await post(entry);
    if (!reply) {
      remember(key, waiting.get(key)); // It goes last, so that it cannot hold up the others.
      tryAgainLater();
      return false;
    }
    retryMs = FIRST_RETRY_MS;
    showTrouble("connection", "");
    if (reply.refused) reportRefusal(reply);
    else reportSaved(reply, entry);
    if (reply.refused === "link") return true;
    forget(key, entry);
    if (!waiting.size) showStatus(reply.refused ? "" : "Saved", { isSettled: true });
  }
  return true;
}

// Returns the site's own verdict, or null. Any other reply may be a proxy's or a hotel network's.
async function post({ path, answer }) {
  try {
    const response = await fetch(link + path, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(answer),
      keepalive: true,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const reply = await response.json();
    return reply.saved || reply.refused ? reply : null;
  } catch {
    return null;
  }
}

function tryAgainLater() {
  const kept = storageWorks
    ? "Your answers are kept in this browser, and will be sent when it is back."
    : "Keep this page open, and your answers will be sent when it is back.";
  showTrouble("connection", `No connection to the site. ${kept}`);
  showStatus(`${waiting.size} to send`);
  sendIn(retryMs);
  retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS);
}

function reportSaved({ overtaken }, { isFromThisPage }) {
  if (!overtaken || !isFromThisPage) return;
  showTrouble("overtaken", "A later answer from another tab or device was kept. Reload to see it.");
}

function reportRefusal({ refused, detail }) {
  const isKept = refused === "link" && storageWorks;
  const advice = isKept ? " Open it in this browser to send what is left." : "";
  showTrouble("refusal", `An answer was not saved. ${detail}${advice}`);
  showStatus("");
  events.dispatchEvent(new Event("refused"));
}

function sendIn(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(send, milliseconds);
}

function keyOf(path, place) {
  return `${PREFIX}${path}.${place}`;
}

function remember(key, entry) {
  waiting.delete(key);
  waiting.set(key, entry);
  newest.set(key, entry);
}

// Drops an answer that is dealt with, unless this tab or another has put a newer one in its place.
function forget(key, entry) {
  if (waiting.get(key) === entry) waiting.delete(key);
  withStorage((storage) => {
    const stored = JSON.parse(storage.getItem(key));
    if (stored?.answer.revision <= entry.answer.revision) storage.removeItem(key);
  });
}

// Adds what an earlier page or another tab has left unsent, in the order in which it was given.
function takeUpStored() {
  withStorage((storage) => {
    const stored = Object.keys(storage)
      .filter((key) => key.startsWith(PREFIX))
      .map((key) => [key, JSON.parse(storage.getItem(key))])
      .sort(([, a], [, b]) => a.answer.revision - b.answer.revision);
    for (const [key, entry] of stored) {
      if (entry.answer.revision > (newest.get(key)?.answer.revision ?? 0)) remember(key, entry);
    }
  });
}

// A browser may forbid storage or have no room left. Answers then wait in this page alone.
function withStorage(use) {
  try {
    use(window.localStorage);
  } catch {
    storageWorks = false;
  }
}
