// Shows an answer: the verdict, the panels, the ranked APIs and the script.

import { showCode } from "./code.js";
import { announce, byId, element, segment } from "./element.js";
import { sameView } from "./sheet.js";

const NAMES = { python: "Python", r: "R" };
const OTHER = { python: "In R", r: "In Python" };

export const languageName = (id) => NAMES[id] ?? id;

const nameOf = (api) => api.call ?? api.name;
const sentence = (text) => text[0].toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");
const percent = (score) => (score < 0.005 ? "<1%" : `${Math.min(99, Math.round(100 * score))}%`);

export class AnswerView {
  shown = {};
  #panel = null; // an index; null is the whole figure
  #pressed = { where: null, example: null }; // labels
  #languages;
  #onChoice;

  /** `onChoice` is called when a panel or an explanation is picked. */
  constructor(languages, onChoice) {
    [this.#languages, this.#onChoice] = [languages, onChoice];
  }

  show(shown) {
    const before = this.shown;
    this.shown = shown;
    const isNew = !shown.answer || !before.answer || !sameView(shown.sheet, before.sheet);
    if (isNew || shown.language !== before.language) this.#pressed = { where: null, example: null };
    if (isNew || shown.answer.panels.length !== before.answer.panels.length) this.#panel = null;
    this.#render();
  }

  /** What the board should draw for this answer. */
  get marks() {
    const grid = this.#find("where")?.heat;
    const heat = grid && { grid, region: this.#part.region };
    return { panels: this.shown.answer?.panels, chosen: this.#panel, heat };
  }

  /** Whether an explanation is wanted that the model does not give by itself. */
  get lacksHeat() {
    return this.#find("where")?.heat === null;
  }

  get #part() {
    return this.shown.answer?.panels[this.#panel] ?? this.shown.answer;
  }

  #find(button) {
    return this.#part?.apis.find((api) => api.name === this.#pressed[button]);
  }

  #entry(api) {
    return this.#languages.find(({ id }) => id === this.shown.language).entries[api.name];
  }

  #render() {
    const { answer, error } = this.shown;
    const [part, focused] = [this.#part, document.activeElement.id];
    byId("steps").hidden = Boolean(answer || error);
    byId("results").hidden = !answer || answer.message === "the picture is blank";
    byId("verdict").classList.toggle("trouble", Boolean(error));
    announce(byId("verdict"), ...(answer ? verdict(part) : [error && sentence(error)]));
    byId("panels").replaceChildren(...this.#panelChoices());
    byId("apis").replaceChildren(...(part?.apis ?? []).map((api) => this.#row(api)));
    const example = this.#find("example");
    if (example) showCode(`Example of ${nameOf(example)}`, this.#entry(example).example);
    else showCode(`${languageName(this.shown.language)} code, with sample data`, part?.code);
    // The rows are new, and the keyboard should stay where it was.
    if (document.activeElement.id !== focused) byId(focused)?.focus({ preventScroll: true });
  }

  #panelChoices() {
    const panels = this.shown.answer?.panels ?? [];
    if (!panels.length) return [];
    return [null, ...panels.keys()].map((index) => {
      const text = index === null ? ["Whole figure"] : [element("span", {}, "Panel "), `${index + 1}`];
      return segment("panel", index ?? "whole", element("span", {}, ...text), index === this.#panel, () => {
        [this.#panel, this.#pressed.example] = [index, null];
        this.#render();
        this.#onChoice();
      });
    });
  }

  #row(api) {
    const [name, entry] = [nameOf(api), this.#entry(api)];
    const confidence = element("span", { class: "unseen" }, api.recommended ? "recommended, confidence" : "confidence");
    const score = element("div", { class: "score" }, confidence, element("span", {}, percent(api.score)));
    score.style.setProperty("--score", `${100 * api.score}%`);
    const link = { href: api.docs, id: `docs-${api.name}`, target: "_blank", rel: "noreferrer" };
    return element(
      "li",
      { "data-name": api.name, ...(api.recommended ? { class: "recommended" } : { title: api.use ?? "" }) },
      entry?.preview && element("img", { src: entry.preview, alt: "", draggable: false }),
      element("code", { class: "name" }, name),
      score,
      api.recommended && this.#about(api),
      element(
        "div",
        { class: "actions" },
        (api.heat || this.#panel === null) && this.#toggle("where", "Show where", api, "frame"),
        entry && this.#toggle("example", "Example", api, "script"),
        api.docs && element("a", { ...link, "aria-label": `Docs: ${name} (new tab)` }, "Docs"),
      ),
    );
  }

  #about({ use, equivalent }) {
    const other = [` ${OTHER[this.shown.language] ?? "Elsewhere"}: `, element("code", {}, equivalent)];
    return element("p", { class: "about" }, use, equivalent && element("span", {}, ...other));
  }

  /** `effect` names the element that the button changes, which on a phone may be off the screen. */
  #toggle(kind, text, api, effect) {
    const pressed = this.#pressed[kind] === api.name;
    const onclick = () => {
      this.#pressed[kind] = pressed ? null : api.name;
      this.#render();
      this.#onChoice();
      if (!pressed) byId(effect).scrollIntoView({ block: "nearest" });
    };
    const described = { "aria-pressed": pressed, "aria-label": `${text}: ${nameOf(api)}` };
    return element("button", { id: `${kind}-${api.name}`, ...described, onclick }, text);
  }
}

function verdict({ apis, recommended, message }) {
  if (message) return [sentence(message)];
  const names = recommended.map((name) => element("code", {}, apis.find((api) => api.name === name)?.call ?? name));
  const joint = (index) => (index === 0 ? "This looks like " : index === names.length - 1 ? " and " : ", ");
  return names.flatMap((name, index) => [joint(index), name]);
}
