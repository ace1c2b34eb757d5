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
