// Copying and downloading. A press while the answer is on its way waits for it, so nothing out of date leaves the page.

import { byId, element, enable } from "./element.js";
import { notify } from "./notice.js";

const ENDINGS = { python: "py", r: "R" };

export class Takeaway {
  #offer = {};
  #pending = null;

  constructor() {
    const actions = {
      copy: ({ code }) => code && copy(byId("copy"), code),
      "copy-shown": ({ shown }) => shown && copy(byId("copy-shown"), shown),
      "save-script": ({ code, language }) => code && download(`chart.${ENDINGS[language] ?? "txt"}`, code),
      "save-table": ({ table }) => table && download("chart.csv", table),
      "save-chart": ({ picture }) =>
        picture?.().then((png) => download("chart.png", png), ({ message }) => notify(`No chart: ${message}.`)),
    };
    for (const [id, action] of Object.entries(actions)) {
      byId(id).addEventListener("click", () => {
        if (byId(id).getAttribute("aria-disabled") === "true") return;
        this.#pending = action;
        this.offer(this.#offer);
      });
    }
  }

  /** `code` is the chart's script, `shown` the one on the page, and `picture()` promises the chart's file. */
  offer(offer) {
    const { code, shown, table, picture, busy, away } = (this.#offer = offer);
    const ready = { copy: code, "copy-shown": shown, "save-script": code, "save-table": table, "save-chart": picture };
    for (const [id, content] of Object.entries(ready)) enable(byId(id), content && !away);
    if (busy && !away) return;
    if (!away) this.#pending?.(offer);
    this.#pending = null;
  }
}

async function copy(button, text) {
  let copied = true;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A phone that reaches the server by plain HTTP has no clipboard API.
    const [field, focused] = [element("textarea", { class: "unseen", readonly: "" }, text), document.activeElement];
    button.after(field);
    field.focus({ preventScroll: true });
    field.setSelectionRange(0, text.length);
    copied = document.execCommand("copy");
    field.remove();
    focused.focus({ preventScroll: true });
  }
  if (!copied) return notify("The browser did not allow copying. Press the button again, or download the script.");
  button.dataset.label ??= button.textContent;
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = button.dataset.label), 2000);
}

function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
