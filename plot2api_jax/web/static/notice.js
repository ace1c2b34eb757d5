// One line about what the user just did. It lies over the verdict, which is always on the screen.

import { byId } from "./element.js";

export function notify(text = "") {
  if (byId("notice").textContent !== text) byId("notice").textContent = text;
}

byId("dismiss").addEventListener("click", () => notify());
addEventListener("keydown", (event) => event.key === "Escape" && notify());
