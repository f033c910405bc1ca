// Keeps the parts that have the `refreshing` tag up to date, and says so when it cannot.

import { patch } from "./patch.js";
import { addLocalTimes } from "./site.js";

const LONGEST_PAUSE_SECONDS = 10;
// A page waits this many times as long as its last request took. So when many readers slow the site
// down, they ask less often, and leave it time for uploads and scoring.
const PAUSE_TO_REPLY_RATIO = 4;

const UNREACHABLE = "The site cannot be reached. Trying again.";
const BROKEN = "The site answers with an error. Trying again.";
const CLOSED = "It has been moved or removed, or you may have to sign in again.";

// For each part whose last fetch failed: the `reason`, the `count` in a row, and `retryAt`.
const failures = new Map();

// A screen reader announces a notice only if its box was in the page before it.
const noticeBox = document.createElement("div");
noticeBox.id = "refresh-notice";
noticeBox.setAttribute("role", "status");
let shownReason;

function receive(part, reply) {
  if (reply.status !== 200) {
    const isRefused = [401, 403, 404, 410].includes(reply.status);
    fail(part, isRefused ? CLOSED : BROKEN);
    return;
  }
  // The reply may be another page, such as the one to sign in, even with a part of the same id.
  const isSamePage = new URL(reply.responseURL).pathname === window.location.pathname;
  const page = new DOMParser().parseFromString(reply.responseText, "text/html");
  const fresh = page.getElementById(part.id);
  if (!isSamePage || !fresh) {
    fail(part, CLOSED);
    return;
  }
  failures.delete(part);
  updateNotice();
  addLocalTimes(fresh); // Without them, the copy would differ from the page at every date.
  patch(part, fresh);
  htmx.process(part); // Once the work is done, the part has lost its trigger, and this ends it.
}

// Even a refusal is tried again, as a proxy may answer 404 while the site restarts, and the
// reader may sign in again in another tab.
function fail(part, reason) {
  const count = (failures.get(part)?.count ?? 0) + 1;
  const pauseSeconds = Math.min(count - 1, LONGEST_PAUSE_SECONDS);
  failures.set(part, { reason, count, retryAt: performance.now() + pauseSeconds * 1000 });
  updateNotice();
}

// The notice is written only when its reason changes, so that it is announced once.
function updateNotice() {
  const [failure] = failures.values();
  if (failure?.reason === shownReason) return;
  shownReason = failure?.reason;
  noticeBox.replaceChildren();
  if (failure) noticeBox.append(makeNotice(failure.reason));
}

function makeNotice(reason) {
  const reload = document.createElement("a");
  reload.href = window.location.pathname + window.location.search;
  reload.textContent = "Reload the page";
  const notice = document.createElement("p");
  notice.className = "note warning";
  notice.append(`This page is no longer being updated and may be out of date. ${reason} `, reload);
  return notice;
}

function watch(part) {
  let askedAt = 0;
  let pauseEndsAt = 0;
  function startPause() {
    const pause = PAUSE_TO_REPLY_RATIO * (performance.now() - askedAt);
    pauseEndsAt = performance.now() + Math.min(pause, LONGEST_PAUSE_SECONDS * 1000);
  }
  part.addEventListener("htmx:beforeRequest", (event) => {
    const retryAt = failures.get(part)?.retryAt ?? 0;
    if (performance.now() < Math.max(pauseEndsAt, retryAt)) event.preventDefault();
    else askedAt = performance.now();
  });
  part.addEventListener("htmx:beforeOnLoad", (event) => {
    event.preventDefault(); // htmx is to do nothing with the reply.
    startPause();
    receive(part, event.detail.xhr);
  });
  for (const noReply of ["htmx:sendError", "htmx:timeout"]) {
    part.addEventListener(noReply, () => {
      startPause();
      fail(part, UNREACHABLE);
    });
  }
}

const parts = document.querySelectorAll("[data-refreshing]");
if (parts.length > 0) document.querySelector("main").append(noticeBox);
for (const part of parts) watch(part);
