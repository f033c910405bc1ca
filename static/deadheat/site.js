// Conveniences only: every page works without this file.

function addLocalTimes() {
  const format = new Intl.DateTimeFormat("en-GB", {
    day: "numeric", month: "short", year: "numeric",
    hour: "2-digit", minute: "2-digit", timeZoneName: "short",
  });
  for (const time of document.querySelectorAll("time[data-offset]")) {
    const moment = new Date(time.dateTime);
    if (-moment.getTimezoneOffset() !== Number(time.dataset.offset)) {
      const local = document.createElement("small");
      local.textContent = ` ${format.format(moment)} your time`;
      time.append(local);
    }
    delete time.dataset.offset;
  }
}

addLocalTimes();
document.addEventListener("htmx:afterSwap", addLocalTimes);

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !window.confirm(question)) event.preventDefault();
});

// A part that refreshes itself must not vanish because the answer was a page without it,
// such as the sign-in page.
document.addEventListener("htmx:beforeSwap", (event) => {
  const { target, xhr } = event.detail;
  if (target.hasAttribute("hx-select") && xhr.status === 200 && !xhr.responseText.includes(`id="${target.id}"`)) {
    event.detail.shouldSwap = false;
    window.location.assign(xhr.responseURL);
  }
});

for (const name of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(name, (event) => {
    if (event.detail.target?.id !== "check") return;
    const note = document.createElement("p");
    note.className = "note error";
    note.textContent = "The file could not be checked. If it has changed, choose it again.";
    event.detail.target.replaceChildren(note);
  });
}
