// The redrawn chart, and the line under it that says where its numbers come from.

import { byId } from "./element.js";

export const ORIGINS = {
  sample: { word: "made up", line: "The numbers are made up, not the picture's." },
  relative: { word: "in proportion", line: "With no scale to read, the numbers are only in proportion." },
  measured: { word: "measured", line: "The numbers were measured from the picture." },
  printed: { word: "printed", line: "The numbers are printed on the picture." },
  given: { word: "yours", line: "The numbers are yours." },
};

let painted = null;

/** Without a `bitmap`, `otherwise` stands in its place. */
export function showChart({ bitmap, grids = [], library, otherwise = "" }) {
  const canvas = byId("chart");
  canvas.hidden = !bitmap;
  byId("no-chart").textContent = bitmap ? "" : otherwise;
  if (bitmap && bitmap !== painted) {
    Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
    canvas.style.setProperty("--ratio", bitmap.width / bitmap.height);
    canvas.getContext("2d").drawImage(bitmap, 0, 0);
    painted = bitmap;
  }
  const found = grids.flatMap(({ columns }) => columns.map(({ origin }) => origin));
  const origins = Object.keys(ORIGINS).filter((origin) => found.includes(origin));
  const words = origins.map((origin) => ORIGINS[origin].word);
  const line = origins.length > 1 ? `The numbers are partly ${words.join(", partly ")}.` : ORIGINS[origins[0]]?.line;
  const preview = library === "matplotlib" ? "" : " Shown by matplotlib.";
  byId("chart-note").textContent = byId("chart-note").title = bitmap ? (line ?? "") + preview : "";
  byId("chart-note").classList.toggle("made-up", origins.includes("sample"));
}
