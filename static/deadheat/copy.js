// Buttons that copy the text of the element which their `data-copies` names.

const buttons = document.querySelectorAll("button[data-copies]");

async function copy(button) {
  const source = document.getElementById(button.dataset.copies);
  const label = button.querySelector("[aria-live]");
  for (const other of buttons) other.querySelector("[aria-live]").textContent = "Copy";
  try {
    await navigator.clipboard.writeText(source.textContent);
    label.textContent = "Copied";
  } catch {
    label.textContent = "Could not copy";
  }
}

// A page without HTTPS has no clipboard. A click on the text still selects all of it.
if (navigator.clipboard) {
  for (const button of buttons) {
    button.hidden = false;
    button.addEventListener("click", () => copy(button));
  }
}
