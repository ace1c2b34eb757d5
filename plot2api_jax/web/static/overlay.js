// What is drawn over the sheet and never sent: the crop, the panels, where an API was seen, and the cursor.

import { WHOLE, placeOf, rectangle } from "./sheet.js";

const ACCENT = "#17706a";
const VEIL = [20, 24, 28, 150];
const RIM = [64, 232, 208, 255];
const BADGE = 22;
// Heat from which a place counts as seen.
export const SEEN = 0.3;
const SPOTLIGHT_SIDE = 480;

const outerOf = (canvas, { crop, view }) => rectangle(crop ?? WHOLE, placeOf(canvas, view));

/** The boxes of `panels` and `heat` are fractions of the crop. The cursor's point is in fractions of the canvas. */
export function paintOverlay(canvas, { crop, view, cursor, panels = [], chosen = null, heat = null }) {
  const context = canvas.getContext("2d");
  const unit = canvas.width / canvas.clientWidth;
  const outer = outerOf(canvas, { crop, view });
  context.clearRect(0, 0, canvas.width, canvas.height);
  if (crop || heat) {
    const lit = heat ? rectangle(heat.region, outer).map(Math.round) : outer;
    context.fillStyle = `rgb(${VEIL.slice(0, 3)}, ${VEIL[3] / 255})`;
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.clearRect(...lit);
    if (heat) context.drawImage(spotlight(heat.grid, lit[2] / lit[3]), ...lit);
  }
  if (crop) {
    const [x, y, width, height] = outer;
    for (const left of [x, x + width]) for (const top of [y, y + height]) paintRing(context, left, top, 6 * unit, unit);
  }
  panels.forEach(({ box }, index) => paintPanel(context, rectangle(box, outer), index + 1, index === chosen, unit));
  if (cursor) {
    const radius = (cursor.width * Math.max(canvas.width, canvas.height)) / 2 || 6 * unit;
    paintRing(context, cursor.point[0] * canvas.width, cursor.point[1] * canvas.height, radius, unit);
  }
}

/** The index of the panel whose number lies at this point, or -1. */
export function panelAt(canvas, { panels = [], ...frame }, point) {
  const unit = canvas.width / canvas.clientWidth;
  const at = [point[0] * canvas.width, point[1] * canvas.height];
  return panels.findIndex(({ box }) => {
    const corner = rectangle(box, outerOf(canvas, frame));
    return at.every((value, axis) => Math.abs(value - corner[axis] - (BADGE / 2) * unit) < 0.75 * BADGE * unit);
  });
}

function paintRing(context, x, y, radius, unit) {
  Object.assign(context, { fillStyle: "rgb(255 255 255 / 80%)", strokeStyle: ACCENT, lineWidth: 2 * unit });
  context.beginPath();
  context.arc(x, y, Math.max(unit, radius - unit), 0, 2 * Math.PI);
  context.fill();
  context.stroke();
}

const spotlights = new WeakMap();

/** Dims all but the marks and draws a rim round them, which shows on any colour. */
function spotlight(grid, ratio) {
  if (spotlights.has(grid)) return spotlights.get(grid);
  const cells = new OffscreenCanvas(grid[0].length, grid.length);
  const levels = Uint8ClampedArray.from(grid.flat().flatMap((value) => [255 * value, 0, 0, 255]));
  cells.getContext("2d").putImageData(new ImageData(levels, cells.width), 0, 0);
  const [width, height] = [ratio, 1 / ratio].map((share) => Math.ceil(SPOTLIGHT_SIDE * Math.min(1, share)));
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context.drawImage(cells, 0, 0, width, height);
  const smooth = context.getImageData(0, 0, width, height).data;
  const isSeen = (index) => smooth[4 * index] >= 255 * SEEN;
  const image = new ImageData(width, height);
  for (let index = 0; index < width * height; index++) {
    if (isSeen(index)) continue;
    const x = index % width;
    const beside = (x > 1 && isSeen(index - 2)) || (x < width - 2 && isSeen(index + 2));
    image.data.set(beside || isSeen(index - 2 * width) || isSeen(index + 2 * width) ? RIM : VEIL, 4 * index);
  }
  context.putImageData(image, 0, 0);
  spotlights.set(grid, canvas);
  return canvas;
}

function paintPanel(context, [x, y, width, height], number, chosen, unit) {
  context.save();
  Object.assign(context, { fillStyle: ACCENT, strokeStyle: ACCENT, lineWidth: (chosen ? 3 : 1) * unit });
  context.setLineDash(chosen ? [] : [4 * unit, 4 * unit]);
  context.strokeRect(x, y, width, height);
  context.fillRect(x, y, BADGE * unit, BADGE * unit);
  Object.assign(context, { fillStyle: "#fff", font: `bold ${13 * unit}px sans-serif`, textAlign: "center" });
  context.fillText(number, x + (BADGE / 2) * unit, y + 16 * unit);
  context.restore();
}
