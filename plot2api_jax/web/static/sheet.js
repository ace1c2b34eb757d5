// A sheet is all that is on the board: a picture, strokes over it, and a crop. It never changes; the tools make a new
// one. Points and boxes are fractions of the sheet.

import { Edits } from "./edits.js";
import { fromBase64 } from "./server.js";

export const WHOLE = [0, 0, 1, 1];

// The long side, in pixels, of what is sent. More would only slow the answer.
const DRAWING_SIDE = 640;
const PICTURE_SIDE = 1600;

let count = 0;

/** Sheets with one `subject` differ only in their strokes, so an answer for one roughly fits the next. */
export const fresh = (parts) => ({
  ...{ picture: null, strokes: [], crop: null, edits: new Edits(), ...parts },
  id: ++count,
  subject: count,
});

export const withStroke = (sheet, stroke) => ({ ...sheet, strokes: [...sheet.strokes, stroke], id: ++count });

export const isBlank = (sheet) => !sheet.picture && !sheet.strokes.length;

export const ratioOf = ({ picture }) => (picture ? picture.bitmap.width / picture.bitmap.height : 4 / 3);

/** The x, y, width and height of a box that is given in fractions of another. */
export const rectangle = ([left, top, right, bottom], [x, y, width, height]) =>
  [x + left * width, y + top * height, (right - left) * width, (bottom - top) * height];

/** Where the whole sheet lies, in the pixels of a canvas that shows the box `view` of it. */
export function placeOf(canvas, [left, top, right, bottom] = WHOLE) {
  const [width, height] = [canvas.width / (right - left), canvas.height / (bottom - top)];
  return [-left * width, -top * height, width, height];
}

/** `detail` is a sharper bitmap of just the view. */
export function paint(canvas, { picture, strokes }, view, detail) {
  const context = canvas.getContext("2d");
  context.fillStyle = "#fff";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = "high";
  if (detail) context.drawImage(detail, 0, 0, canvas.width, canvas.height);
  else if (picture) context.drawImage(picture.bitmap, ...placeOf(canvas, view));
  for (const stroke of strokes) paintStroke(canvas, stroke, view);
}

export function paintStroke(canvas, { colour, width, points }, view) {
  const context = canvas.getContext("2d");
  const [left, top, across, down] = placeOf(canvas, view);
  const pixels = points.map(([x, y]) => [left + x * across, top + y * down]);
  context.strokeStyle = context.fillStyle = colour;
  context.lineWidth = width * Math.max(across, down);
  context.lineCap = context.lineJoin = "round";
  context.beginPath();
  if (pixels.length === 1) {
    context.arc(...pixels[0], context.lineWidth / 2, 0, 2 * Math.PI);
    context.fill();
  } else {
    for (const pixel of pixels) context.lineTo(...pixel);
    context.stroke();
  }
}

let last = {};

/** The file and query that ask about a sheet. An untouched picture goes as it came, as on the command line. */
export function upload(sheet) {
  const query = { crop: sheet.crop?.join(",") };
  if (!sheet.strokes.length) return { file: sheet.picture.file, query: { ...query, page: sheet.picture.page } };
  if (last.id !== sheet.id) last = { id: sheet.id, file: flattened(sheet) };
  return { file: last.file, query };
}

function flattened(sheet) {
  const canvas = document.createElement("canvas");
  const [bitmap, ratio] = [sheet.picture?.bitmap, ratioOf(sheet)];
  const side = bitmap ? Math.min(PICTURE_SIDE, Math.max(DRAWING_SIDE, bitmap.width, bitmap.height)) : DRAWING_SIDE;
  canvas.width = Math.ceil(side * Math.min(1, ratio));
  canvas.height = Math.ceil(side / Math.max(1, ratio));
  canvas.getContext("2d", { willReadFrequently: true });
  paint(canvas, sheet);
  // toBlob waits until the browser is idle, which it seldom is while someone draws.
  return fromBase64(canvas.toDataURL().split(",")[1]);
}
