// Builds DOM nodes. Strings become text and never markup, so names from files and catalogues are safe.

export const byId = (id) => document.getElementById(id);

/** Children that are null or false are left out. */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children.filter(Boolean));
  return node;
}

/** One choice in a row of `.segments`. */
export function segment(group, value, text, checked, onchange) {
  const input = element("input", { type: "radio", name: group, value, id: `${group}-${value}`, onchange });
  input.checked = checked;
  return element("label", {}, input, text);
}

/** Leaves equal content alone, since a screen reader repeats a live region that is rewritten. */
export function announce(region, ...children) {
  const draft = element("div", {}, ...children);
  if (draft.textContent !== region.textContent) region.replaceChildren(...draft.childNodes);
}

/** A disabled button would drop the keyboard's focus. */
export const enable = (button, on) => button.setAttribute("aria-disabled", !on);

export const sentence = (text) => text[0].toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");

const drawn = new WeakMap();

/** Builds a container's children anew, but only if `about` has changed. The keyboard stays where it was. */
export function rebuild(container, about, build) {
  const key = JSON.stringify(about);
  if (drawn.get(container) === key) return;
  drawn.set(container, key);
  const { id, selectionStart, selectionEnd } = container.contains(document.activeElement) ? document.activeElement : {};
  container.replaceChildren(...build().filter(Boolean));
  const successor = id && byId(id);
  if (!successor) return;
  successor.focus({ preventScroll: true });
  if (typeof selectionStart === "number") successor.setSelectionRange(selectionStart, selectionEnd);
}
