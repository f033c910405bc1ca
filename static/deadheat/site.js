// These are conveniences only. Every page works without this file.

// Adds the reader's own time to each date of the task in `root`, where the two zones differ.
export function addLocalTimes(root) {
  const format = new Intl.DateTimeFormat("en-GB", {
    day: "numeric",
    month: "short",
    year: "numeric",
    hour: "2-digit",
    minute: "2-digit",
    timeZoneName: "short",
  });
  for (const time of root.querySelectorAll("time[data-offset]")) {
    const moment = new Date(time.dateTime);
    // JavaScript counts minutes behind UTC, and the page counts minutes ahead of it.
    const readersOffset = -moment.getTimezoneOffset();
    if (readersOffset !== Number(time.dataset.offset)) {
      const local = document.createElement("small");
      local.textContent = ` ${format.format(moment)} your time`;
      time.append(local);
    }
  }
}

// Asks the question in a form's `data-confirm` before the form is sent.
function askToConfirm(event) {
  const question = event.target.dataset.confirm;
  if (question && !window.confirm(question)) event.preventDefault();
}

// Says so when "Check only" gets no answer. A browser won't send a file that has changed on disk.
function reportFailedCheck(event) {
  const note = document.createElement("p");
  note.className = "note error";
  note.textContent = "The file could not be checked. If it has changed, choose it again.";
  event.detail.target.replaceChildren(note);
}

// Takes away what was said of an earlier file: by a check, or by the refusal of the whole form.
function forgetEarlierFile(form, outcome) {
  const field = form.elements.file;
  const errorId = `${field.id}_error`;
  const errors = form.querySelectorAll(`:scope > .note.error, .error-summary, #${errorId}`);
  for (const error of errors) error.remove();
  const descriptions = field.getAttribute("aria-describedby").split(" ");
  field.setAttribute("aria-describedby", descriptions.filter((id) => id !== errorId).join(" "));
  field.removeAttribute("aria-invalid");
  outcome.replaceChildren();
}

// Keeps what a "Check only" button says true of the file, and of a new task's address.
function watchCheck(button) {
  const { form } = button;
  const outcome = document.querySelector(button.getAttribute("hx-target"));
  const dropRunningCheck = () => window.htmx?.trigger(button, "htmx:abort");
  form.elements.file.addEventListener("change", () => {
    dropRunningCheck();
    forgetEarlierFile(form, outcome);
  });
  form.elements.slug?.addEventListener("input", () => {
    dropRunningCheck();
    outcome.replaceChildren();
  });
  form.addEventListener("htmx:beforeRequest", () => forgetEarlierFile(form, outcome));
  form.addEventListener("htmx:sendError", reportFailedCheck);
  form.addEventListener("htmx:responseError", reportFailedCheck);
}

// Has the browser ask before it leaves a form with `data-unsaved` whose changes are not sent.
function guardChanges(form) {
  form.addEventListener("input", () => (form.dataset.unsaved = "changed"));
  form.addEventListener("submit", () => (form.dataset.unsaved = ""));
  window.addEventListener("beforeunload", (event) => {
    if (form.dataset.unsaved) event.preventDefault();
  });
}

addLocalTimes(document);
document.addEventListener("submit", askToConfirm);
document.querySelectorAll("button[value=check][hx-target]").forEach(watchCheck);
document.querySelectorAll("form[data-unsaved]").forEach(guardChanges);
