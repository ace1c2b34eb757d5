// A sheet is all that is on the board: a picture, strokes over it, and a crop. It never changes; edits make a new one.
// Points and boxes are fractions of the sheet.

export const BLANK = Object.freeze({ picture: null, strokes: [], crop: null });
export const WHOLE = [0, 0, 1, 1];

// The long side, in pixels, of what is sent. More would only slow the answer.
const DRAWING_SIDE = 640;
const PICTURE_SIDE = 1280;

export const isBlank = (sheet) => !sheet.picture && !sheet.strokes.length;

export const ratioOf = ({ picture }) => (picture ? picture.bitmap.width / picture.bitmap.height : 4 / 3);

/** Whether boxes found in one sheet fit the other. */
export const sameView = (a, b) => a.picture === b.picture && a.crop === b.crop;

export function paint(canvas, { picture, strokes }) {
  const context = canvas.getContext("2d");
  context.fillStyle = "#fff";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = "high";
  if (picture) context.drawImage(picture.bitmap, 0, 0, canvas.width, canvas.height);
  for (const stroke of strokes) paintStroke(canvas, stroke);
}

export function paintStroke(canvas, { colour, width, points }) {
  const context = canvas.getContext("2d");
  const pixels = points.map(([x, y]) => [x * canvas.width, y * canvas.height]);
  context.strokeStyle = context.fillStyle = colour;
  context.lineWidth = width * Math.max(canvas.width, canvas.height);
  context.lineCap = context.lineJoin = "round";
  context.beginPath();
  if (pixels.length === 1) {
    // A tap means a point of a scatter plot, so it is fatter than a line.
    context.arc(...pixels[0], context.lineWidth, 0, 2 * Math.PI);
    context.fill();
  } else {
    for (const pixel of pixels) context.lineTo(...pixel);
    context.stroke();
  }
}

/** The file and query that ask about a sheet. An untouched picture goes as it came, as on the command line. */
export function upload(sheet) {
  const query = sheet.crop ? { crop: sheet.crop.join(",") } : {};
  if (!sheet.strokes.length) return { file: sheet.picture.file, query: { ...query, page: sheet.picture.page } };
  const canvas = document.createElement("canvas");
  const [side, ratio] = [sheet.picture ? PICTURE_SIDE : DRAWING_SIDE, ratioOf(sheet)];
  canvas.width = Math.ceil(side * Math.min(1, ratio));
  canvas.height = Math.ceil(side / Math.max(1, ratio));
  canvas.getContext("2d", { willReadFrequently: true });
  paint(canvas, sheet);
  // toBlob waits until the browser is idle, which it seldom is while someone draws.
  const bytes = atob(canvas.toDataURL().split(",")[1]);
  return { file: Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)), query };
}
