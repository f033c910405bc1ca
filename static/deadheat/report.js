// Search, order and pages for a comparison that stands alone. Without this, all segments show.

const PAGE = 20;
const controls = document.getElementById("controls");
const list = document.getElementById("list");
const { q, order } = controls.elements;
const segments = [...list.children].map((node) => ({
  node,
  place: Number(node.dataset.place),
  text: [...node.querySelectorAll("dd")].map((cell) => cell.textContent).join("\n").toLowerCase(),
}));
let page = 0;

function show(wanted) {
  const found = segments.filter((one) => one.text.includes(q.value.trim().toLowerCase()));
  if (order.value === "b") found.reverse();
  if (order.value === "source") found.sort((one, other) => one.place - other.place);
  const pages = Math.max(1, Math.ceil(found.length / PAGE));
  page = Math.min(Math.max(wanted, 0), pages - 1);
  list.replaceChildren(...found.slice(page * PAGE, (page + 1) * PAGE).map((one) => one.node));
  document.getElementById("count").textContent = `Segments: ${found.length}. Page ${page + 1} of ${pages}.`;
}

controls.addEventListener("input", () => show(0));
controls.addEventListener("submit", (event) => event.preventDefault());
for (const button of document.querySelectorAll("[data-step]")) {
  button.addEventListener("click", () => {
    show(page + Number(button.dataset.step));
    controls.scrollIntoView();
  });
}
for (const node of document.querySelectorAll("[hidden]")) node.hidden = false;
show(0);
