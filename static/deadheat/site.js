// These are conveniences only. Every page works without this file.

// Adds the reader's own time to each date of the task, where the two zones differ.
function addLocalTimes() {
  const format = new Intl.DateTimeFormat("en-GB", {
    day: "numeric",
    month: "short",
    year: "numeric",
    hour: "2-digit",
    minute: "2-digit",
    timeZoneName: "short",
  });
  for (const time of document.querySelectorAll("time[data-offset]")) {
    const moment = new Date(time.dateTime);
    // JavaScript counts minutes behind UTC, and the page counts minutes ahead of it.
    const readersOffset = -moment.getTimezoneOffset();
    if (readersOffset !== Number(time.dataset.offset)) {
      const local = document.createElement("small");
      local.textContent = ` ${format.format(moment)} your time`;
      time.append(local);
    }
    delete time.dataset.offset; // The next call must pass this one over.
  }
}

// Asks the question in a form's `data-confirm` before the form is sent.
function askToConfirm(event) {
  const question = event.target.dataset.confirm;
  if (question && !window.confirm(question)) event.preventDefault();
}

// A part that refreshes itself must not vanish because the answer was a page without it,
// such as the sign-in page. The browser goes to that page instead.
function followOtherPage(event) {
  const { target, xhr } = event.detail;
  if (!target.hasAttribute("hx-select") || xhr.status !== 200) return;
  if (xhr.responseText.includes(`id="${target.id}"`)) return;
  event.detail.shouldSwap = false;
  window.location.assign(xhr.responseURL);
}

// Says so when "Check only" gets no answer. A browser won't send a file that has changed on disk.
function reportFailedCheck(event) {
  const { target } = event.detail;
  if (target?.id !== "check") return;
  const note = document.createElement("p");
  note.className = "note error";
  note.textContent = "The file could not be checked. If it has changed, choose it again.";
  target.replaceChildren(note);
}

addLocalTimes();
document.addEventListener("htmx:afterSwap", addLocalTimes);
document.addEventListener("submit", askToConfirm);
document.addEventListener("htmx:beforeSwap", followOtherPage);
document.addEventListener("htmx:sendError", reportFailedCheck);
document.addEventListener("htmx:responseError", reportFailedCheck);
