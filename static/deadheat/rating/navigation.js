// Moves between screens without loading a page. The next few are fetched ahead, so they show at
// once, and a rater can work through a short break in the connection.

import * as outbox from "./outbox.js";
import { setUpScreen } from "./screen.js";
import { showTrouble, speak } from "./status.js";

const SCREENS_AHEAD = 5;
const RETRY_MS = 3000;

// For each address, this has a promise of the screen as the server sent it.
const fetched = new Map();
// A move that is still on its way gives up once this has changed.
let latestMove = 0;

export function startNavigation(main) {
  const first = { url: location.pathname, title: document.title, main: main.cloneNode(true) };
  fetched.set(first.url, Promise.resolve(first));
  history.scrollRestoration = "manual";
  window.addEventListener("popstate", () => move(() => screenAt(location.pathname)));
  // The screen must not change under someone who has gone back to work on it.
  document.addEventListener("answered", callOffMove);
  // The server will have a page that says what has happened.
  outbox.events.addEventListener("refused", () => fetched.clear());
  enliven(main, {});
}

function enliven(main, { fromEnd = false }) {
  const { previous, next, nextPassage } = main.dataset;
  setUpScreen(main, {
    fromEnd,
    goOn: () => move(() => (next ? screenAt(next) : askForWork(nextPassage))),
    goBack: (how) => previous && move(() => screenAt(previous), how),
  });
  fetchAhead(next);
}

async function move(find, how = {}) {
  const thisMove = callOffMove();
  while (thisMove === latestMove) {
    const screen = await find().catch(() => null);
    if (thisMove !== latestMove) return;
    if (screen) return show(screen, how);
    showTrouble("move", "This page will move on as soon as the site answers.");
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

function callOffMove() {
  showTrouble("move", "");
  return ++latestMove;
}

function show({ url, title, main }, how) {
  showTrouble("move", "");
  if (!main) return location.assign(url);
  if (url !== location.pathname) history.pushState(null, "", url);
  document.title = title;
  const shown = document.importNode(main, true);
  document.querySelector("main").replaceWith(shown);
  window.scrollTo(0, 0);
  enliven(shown, how);
  speak(title);
}

// The server hands out a new passage only once it has all the answers of this one.
async function askForWork(url) {
  if (!(await outbox.send())) return null;
  const screen = await fetchScreen(url, "POST");
  fetched.clear();
  fetched.set(screen.url, Promise.resolve(screen));
  return screen;
}

async function fetchAhead(url) {
  for (let count = 0; url && count < SCREENS_AHEAD; count++) {
    const screen = await screenAt(url).catch(() => null);
    url = screen?.main?.dataset.next;
  }
}

function screenAt(url) {
  if (!fetched.has(url)) {
    const screen = fetchScreen(url, "GET");
    fetched.set(url, screen);
    screen.catch(() => fetched.delete(url));
  }
  return fetched.get(url);
}

// Its `main` is null for another of the rater's pages, such as the start page or a refusal.
async function fetchScreen(url, method) {
  const response = await fetch(url, { method, signal: AbortSignal.timeout(outbox.TIMEOUT_MS) });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!page.body.matches(".rating")) throw new Error(`The site answered with ${response.status}.`);
  // A parser that runs no scripts makes elements of these.
  for (const note of page.querySelectorAll("noscript")) note.remove();
  const main = page.querySelector("main.screen");
  return { url: new URL(response.url).pathname, title: page.title, main };
}
