// The script and its colours.

import { byId, element, rebuild } from "./element.js";

const KINDS = {
  comment: /#.*/,
  string: /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/,
  call: /\w+(?=\()/,
  number: /\b\d+(?:\.\d+)?\b/,
};
const NAMED = Object.entries(KINDS).map(([kind, { source }]) => `(?<${kind}>${source})`);
const TOKEN = new RegExp([...NAMED, "\\w+", "[^]"].join("|"), "g");
// Colouring a longer script would slow each edit.
const MOST_COLOURED = 20_000;

export function showCode(title, code) {
  byId("script").hidden = !code;
  byId("code-title").textContent = title;
  rebuild(byId("code"), code ?? "", () => {
    if (!code || code.length > MOST_COLOURED) return [code];
    const pieces = [...code.matchAll(TOKEN)].map(({ 0: text, groups }) => {
      const kind = Object.keys(groups).find((name) => groups[name]);
      return kind ? element("span", { class: kind }, text) : text;
    });
    const joined = element("div", {}, ...pieces);
    joined.normalize();
    return [...joined.childNodes];
  });
}
