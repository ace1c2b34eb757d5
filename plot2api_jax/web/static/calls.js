// The names: the verdict in the header, the choice of a panel, and a row for each call.

import { announce, byId, element, rebuild, segment, sentence } from "./element.js";

const LEAST_ROWS = 5;
const LEAST_OTHERS = 2;
const OTHER = { python: "In R", r: "In Python" };

const percent = (score) => (score < 0.01 ? "<1%" : `${Math.min(99, Math.round(100 * score))}%`);

/** Its name in the library, or in the catalogue's own if that library has none. */
export function nameOf(api, library) {
  const own = ["seaborn", "plotly"].includes(library) ? api[library] : null;
  return own?.replace(/\(\)$/, "") ?? api.call ?? api.name;
}

// On a closed menu an arrow key would pick, and so switch on, the very next call.
byId("more").addEventListener("keydown", (event) => {
  if (!/^(Arrow(Up|Down)|\w)$/.test(event.key) || event.ctrlKey || event.metaKey || !event.target.showPicker) return;
  event.preventDefault();
  event.target.showPicker();
});

/** `drawn` are the calls that are switched on. `trouble` replaces all else. */
export function showVerdict({ part, drawn, library, trouble, calm }) {
  const verdict = byId("verdict");
  verdict.classList.toggle("trouble", Boolean(trouble));
  if (trouble || !part) return announce(verdict, trouble ?? calm);
  if (!drawn.length) return announce(verdict, sentence(part.message ?? "every call is switched off"));
  const corrected = drawn.some((api) => !api.recommended) || drawn.length !== part.recommended.length;
  const opening = corrected ? "Draw it with" : part.headline.split(":")[0];
  const names = [...new Set(drawn.map((api) => nameOf(api, library)))];
  const joint = (index) => (index === 0 ? `${opening} ` : index === names.length - 1 ? " and " : ", ");
  announce(verdict, ...names.flatMap((name, index) => [joint(index), element("code", {}, name)]));
}

export function showPanels(count, chosen, onPanel) {
  rebuild(byId("panels"), [count, chosen], () =>
    (count ? [null, ...Array(count).keys()] : []).map((index) => {
      const text = index === null ? ["All"] : [element("span", { class: "unseen" }, "Panel "), `${index + 1}`];
      return segment("panel", index ?? "whole", element("span", {}, ...text), index === chosen, () => onPanel(index));
    }),
  );
}

/**
 * Lists every call that is recommended, drawn or `touched`, and the likeliest others; the rest are in a menu.
 * `pressed` has the label, if any, whose "where" and whose "example" button is on.
 */
export function showCalls(state, actions) {
  const { part, drawn, touched, library, pressed } = state;
  byId("calls").hidden = !part;
  const apis = part?.apis ?? [];
  const needed = apis.filter((api) => api.recommended || drawn.includes(api) || touched.includes(api.name));
  const spare = Math.max(LEAST_OTHERS, LEAST_ROWS - (part?.recommended.length ?? 0));
  const others = apis.filter((api) => !api.recommended).slice(0, spare);
  const listed = apis.filter((api) => needed.includes(api) || others.includes(api));
  const about = [listed, drawn.map((api) => api.name), library, pressed];
  rebuild(byId("apis"), about, () => listed.map((api) => row(api, state, actions)));

  const rest = apis.filter((api) => !listed.includes(api)).map((api) => [nameOf(api, library), api.name]).sort();
  byId("more").hidden = !rest.length;
  byId("more").onchange = ({ target }) => actions.list(target.value);
  rebuild(byId("more"), rest, () => [
    element("option", { value: "" }, "Another call…"),
    ...rest.map(([name, value]) => element("option", { value }, name)),
  ]);
}

function row(api, { drawn, entries, library, pressed, language }, actions) {
  const [name, entry, on] = [nameOf(api, library), entries[api.name], drawn.includes(api)];
  const onchange = ({ target }) => actions.draw(api, target.checked);
  const toggle = element("input", { type: "checkbox", role: "switch", id: `draw-${api.name}`, onchange });
  toggle.checked = on;
  const confidence = element("span", { class: "unseen" }, api.recommended ? "recommended, confidence " : "confidence ");
  const score = element("div", { class: "score" }, confidence, element("span", {}, percent(api.score)));
  score.style.setProperty("--score", `${100 * api.score}%`);
  const button = (kind, text) => {
    const described = { "aria-pressed": pressed[kind] === api.name, "aria-label": `${text}: ${name}` };
    const onclick = () => actions.press(kind, api);
    return element("button", { id: `${kind}-${api.name}`, ...described, onclick }, text);
  };
  const link = { href: api.docs, id: `docs-${api.name}`, target: "_blank", rel: "noreferrer" };
  const isOwn = name === api.call;
  const other = isOwn ? [OTHER[language] ?? "Elsewhere", api.equivalent] : ["In matplotlib", api.call];
  return element(
    "li",
    { "data-name": api.name, ...(on ? { class: "drawn" } : { title: api.use ?? "" }) },
    entry?.preview && element("img", { src: entry.preview, alt: "", draggable: false }),
    element("label", { class: "name" }, toggle, element("code", {}, name)),
    score,
    on && element(
      "p",
      { class: "about" },
      api.use,
      other[1] && element("span", {}, ` ${other[0]}: `, element("code", {}, other[1])),
      api.install && element("span", {}, " Needs ", element("code", {}, api.install)),
    ),
    element(
      "div",
      { class: "actions" },
      button("where", "Show where"),
      entry && button("example", "Example"),
      api.docs && element("a", { ...link, "aria-label": `Docs: ${api.call} (new tab)` }, "Docs"),
    ),
  );
}
