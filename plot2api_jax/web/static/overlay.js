// What is drawn over the sheet and never sent: the crop, the panels, where an API was seen, and the keyboard's cursor.

import { WHOLE } from "./sheet.js";

const ACCENT = "#17706a";
const GLOW = [255, 128, 0];

/** The boxes of `panels` and `heat` are fractions of the crop. */
export function paintOverlay(canvas, { crop, cursor, panels = [], chosen = null, heat = null }) {
  const context = canvas.getContext("2d");
  const unit = canvas.width / canvas.clientWidth;
  const outer = rectangle(crop ?? WHOLE, [0, 0, canvas.width, canvas.height]);
  context.clearRect(0, 0, canvas.width, canvas.height);
  if (crop) paintCrop(context, outer, unit);
  if (heat) paintHeat(context, heat.grid, rectangle(heat.region, outer));
  panels.forEach(({ box }, index) => paintPanel(context, rectangle(box, outer), index + 1, index === chosen, unit));
  if (cursor) paintHandle(context, cursor[0] * canvas.width, cursor[1] * canvas.height, unit);
}

function rectangle([left, top, right, bottom], [x, y, width, height]) {
  return [x + left * width, y + top * height, (right - left) * width, (bottom - top) * height];
}

function paintCrop(context, [x, y, width, height], unit) {
  context.fillStyle = "rgb(20 24 28 / 55%)";
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
  context.clearRect(x, y, width, height);
  for (const left of [x, x + width]) for (const top of [y, y + height]) paintHandle(context, left, top, unit);
}

function paintHandle(context, x, y, unit) {
  Object.assign(context, { fillStyle: "#fff", strokeStyle: ACCENT, lineWidth: 2 * unit });
  context.beginPath();
  context.arc(x, y, 6 * unit, 0, 2 * Math.PI);
  context.fill();
  context.stroke();
}

function paintHeat(context, grid, place) {
  const cells = new OffscreenCanvas(grid[0].length, grid.length);
  const pixels = Uint8ClampedArray.from(grid.flat().flatMap((value) => [...GLOW, 170 * value]));
  cells.getContext("2d").putImageData(new ImageData(pixels, cells.width), 0, 0);
  context.imageSmoothingQuality = "high";
  context.drawImage(cells, ...place);
}

function paintPanel(context, [x, y, width, height], number, chosen, unit) {
  context.save();
  Object.assign(context, { fillStyle: ACCENT, strokeStyle: ACCENT, lineWidth: (chosen ? 3 : 1) * unit });
  context.setLineDash(chosen ? [] : [4 * unit, 4 * unit]);
  context.strokeRect(x, y, width, height);
  context.fillRect(x, y, 20 * unit, 20 * unit);
  Object.assign(context, { fillStyle: "#fff", font: `bold ${13 * unit}px sans-serif`, textAlign: "center" });
  context.fillText(number, x + 10 * unit, y + 15 * unit);
  context.restore();
}
