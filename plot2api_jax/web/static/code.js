// The script: its colours and its copy button.

import { byId, element } from "./element.js";

const TOKEN = /(?<comment>#.*)|(?<string>"[^"\n]*"|'[^'\n]*')|(?<call>\w+(?=\())|(?<number>\b\d+(?:\.\d+)?\b)|\w+|[^]/g;

export function showCode(title, code) {
  byId("script").hidden = !code;
  byId("code-title").textContent = title;
  if (!code || code === byId("code").textContent) return;
  const pieces = [...code.matchAll(TOKEN)].map(({ 0: text, groups }) => {
    const kind = Object.keys(groups).find((name) => groups[name]);
    return kind ? element("span", { class: kind }, text) : text;
  });
  byId("code").replaceChildren(...pieces);
  byId("code").normalize();
  byId("copy").textContent = "Copy code";
}

byId("copy").addEventListener("click", async () => {
  let copied = true;
  try {
    await navigator.clipboard.writeText(byId("code").textContent);
  } catch {
    // A phone that reaches the server by plain HTTP has no clipboard API.
    getSelection().selectAllChildren(byId("code"));
    copied = document.execCommand("copy");
  }
  byId("copy").textContent = copied ? "Copied" : "Press Ctrl+C";
  setTimeout(() => (byId("copy").textContent = "Copy code"), 2500);
});
