// Brings a part of the page up to date with a fresh copy, and touches only what differs.
// Most of what a reader has done lives in the nodes, so it lasts as long as they stay in place.

const CONTROLS = "a[href], button, input:not([name=csrfmiddlewaretoken]), select, option, textarea";

// The fields that the reader has changed. The others follow the server's defaults.
const editedFields = new WeakSet();
document.addEventListener("input", (event) => editedFields.add(event.target));

// Makes `part` say what `fresh` says. This takes nodes out of `fresh`.
export function patch(part, fresh) {
  const restorers = [
    rememberChoices(part),
    rememberFocus(part),
    rememberSelection(),
    rememberScrolling(part),
  ];
  patchElement(part, fresh);
  for (const restore of restorers) restore();
}

function patchElement(element, fresh) {
  if (element.isEqualNode(fresh)) return;
  // Every reply masks the same CSRF secret in another way, so the old token still holds.
  if (element.matches("input[name=csrfmiddlewaretoken]")) return;
  patchAttributes(element, fresh);
  patchChildren(element, fresh);
}

function patchAttributes(element, fresh) {
  for (const name of new Set([...element.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const isReadersFold = name === "open" && element.matches("details");
    const value = fresh.getAttribute(name);
    if (isReadersFold || value === element.getAttribute(name)) continue;
    if (value === null) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
}

function patchChildren(parent, fresh) {
  const partners = pairChildren(parent, fresh);
  const kept = new Set(partners.values());
  for (const child of [...parent.children]) {
    if (!kept.has(child)) child.remove();
  }

  // Everything before `next` is up to date.
  let next = parent.firstChild;
  for (const wanted of [...fresh.childNodes]) {
    const partner = partners.get(wanted);
    if (partner) {
      next = removeTextFrom(next);
      if (partner === next) next = next.nextSibling;
      else parent.insertBefore(partner, next);
      patchElement(partner, wanted);
    } else if (wanted instanceof Text && next instanceof Text) {
      if (next.data !== wanted.data) next.data = wanted.data;
      next = next.nextSibling;
    } else {
      parent.insertBefore(wanted, next);
    }
  }
  removeTextFrom(next);
}

// Removes the nodes from this one up to the next element, and returns that element or null.
function removeTextFrom(node) {
  while (node && !(node instanceof Element)) {
    const following = node.nextSibling;
    node.remove();
    node = following;
  }
  return node;
}

// Returns a map from the children of `fresh` to the children of `parent` that they stand for.
// An element with an id goes by that alone. The others go by the surest sign that they share.
function pairChildren(parent, fresh) {
  const partners = new Map();
  const unpaired = new Set(parent.children);
  for (const readSign of [firstControl, (element) => element.textContent.trim(), classAndName]) {
    const keyOf = (element) => {
      const sign = element.getAttribute("id") ?? readSign(element);
      return sign ? `${element.tagName} ${sign}` : null;
    };
    const candidates = groupByKey(unpaired, keyOf);
    for (const wanted of fresh.children) {
      if (partners.has(wanted)) continue;
      const partner = candidates.get(keyOf(wanted))?.shift();
      if (!partner) continue;
      partners.set(wanted, partner);
      unpaired.delete(partner);
    }
  }
  return partners;
}

// Returns a map from each key to its elements, in order. Those without a key are left out.
function groupByKey(elements, keyOf) {
  const groups = new Map();
  for (const element of elements) {
    const key = keyOf(element);
    if (groups.has(key)) groups.get(key).push(element);
    else if (key) groups.set(key, [element]);
  }
  return groups;
}

// Describes the first link or field of an element, which tells a row from its neighbours.
function firstControl(element) {
  const control = element.matches(CONTROLS) ? element : element.querySelector(CONTROLS);
  return control ? describe(control, ["href", "name", "value"]) : "";
}

function classAndName(element) {
  return describe(element, ["class", "name"]);
}

function describe(element, attributeNames) {
  const values = attributeNames.map((name) => element.getAttribute(name));
  return JSON.stringify([element.tagName, ...values]);
}

// Each of the functions below notes something that a patch can lose, as when it has to move
// a node, and returns a function that puts it back.

// A browser keeps what was typed by itself, but a new default can override a choice.
function rememberChoices(part) {
  const edited = (selector) =>
    [...part.querySelectorAll(selector)].filter((field) => editedFields.has(field));
  const radios = edited("input[type=radio]:checked");
  const values = new Map(edited("select:not([multiple])").map((select) => [select, select.value]));
  return () => {
    for (const radio of radios) radio.checked = true;
    for (const [select, value] of values) {
      const isOffered = [...select.options].some((option) => option.value === value);
      if (isOffered && select.value !== value) select.value = value;
    }
  };
}

// A row that goes to another part of its table is made anew, so the focus goes to the same
// link or field in the new one.
function rememberFocus(part) {
  const focused = document.activeElement;
  if (!part.contains(focused)) return () => {};
  const identify = (element) => describe(element, ["href", "name", "value", "aria-label"]);
  const identity = identify(focused);
  return () => {
    const candidates = [focused, ...part.querySelectorAll(focused.localName)];
    const same = candidates.find((one) => one.isConnected && identify(one) === identity) ?? focused;
    if (same !== document.activeElement) same.focus({ preventScroll: true });
  };
}

function rememberSelection() {
  const selection = document.getSelection();
  if (selection.isCollapsed) return () => {};
  const { anchorNode, anchorOffset, focusNode, focusOffset } = selection;
  const isStillThere = (node, offset) =>
    node.isConnected && offset <= (node instanceof Text ? node.length : node.childNodes.length);
  return () => {
    if (selection.anchorNode === anchorNode && selection.focusNode === focusNode) return;
    if (isStillThere(anchorNode, anchorOffset) && isStillThere(focusNode, focusOffset)) {
      selection.setBaseAndExtent(anchorNode, anchorOffset, focusNode, focusOffset);
    }
  };
}

// This is for the boxes that scroll. The browser itself holds the page at what is being read.
function rememberScrolling(part) {
  const positions = [...part.querySelectorAll("*")]
    .filter((box) => box.scrollLeft || box.scrollTop)
    .map((box) => ({ box, left: box.scrollLeft, top: box.scrollTop }));
  return () => {
    for (const { box, left, top } of positions) {
      if (box.scrollLeft !== left || box.scrollTop !== top) box.scrollTo(left, top);
    }
  };
}
