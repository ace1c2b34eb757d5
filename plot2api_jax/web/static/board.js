// The drawing board: its tools, its history and its two canvases.

import { around, cropDrag } from "./crop.js";
import { byId, enable } from "./element.js";
import { watchGestures } from "./gestures.js";
import { paintOverlay, panelAt } from "./overlay.js";
import { decode } from "./server.js";
import { WHOLE, fresh, isBlank, paint, paintStroke, ratioOf, rectangle, withStroke } from "./sheet.js";

// Fractions of what the board shows.
const PEN_WIDTH = 0.0055;
const ERASER_WIDTH = 0.045;
const LEAST_MOVE = 0.004;
const LEAST_CROP = 0.03;

const GRIP_PIXELS = 18;
const UNDO_STEPS = 500;

const chosen = (name) => document.querySelector(`[name=${name}]:checked`).value;
const isInside = (point) => point.every((at) => at >= 0 && at <= 1);

export class Board {
  sheet = fresh();
  #earlier = [];
  #later = [];
  #gesture = null;
  #cursor = null;
  #marks = {};
  #enlarged = false;
  #detail = {}; // a sharp bitmap of the enlarged view
  #dropGesture;
  #onChange;
  #onPanel;

  /** `onChange` is called when the sheet or the tool changes, and `onPanel` with the index of a clicked panel. */
  constructor({ onChange, onPanel }) {
    [this.#onChange, this.#onPanel] = [onChange, onPanel];
    this.#dropGesture = watchGestures(byId("frame"), byId("sheet"), {
      begin: (point, keyboard) => this.#begin(point, keyboard),
      move: (point) => this.#move(point),
      end: () => this.#end(),
      cancel: () => this.#show(this.sheet),
      hover: (point, keyboard) => this.#hover(point, keyboard),
    });
    byId("undo").addEventListener("click", () => this.#travel(this.#earlier, this.#later));
    byId("redo").addEventListener("click", () => this.#travel(this.#later, this.#earlier));
    byId("clear").addEventListener("click", () => this.#isEmpty || this.put(fresh()));
    byId("uncrop").addEventListener("click", () => {
      this.put(fresh({ picture: this.sheet.picture, strokes: this.sheet.strokes }));
      byId("choose").focus();
    });
    byId("enlarge").addEventListener("click", () => {
      this.#enlarged = !this.#enlarged;
      this.#paint();
    });
    byId("tools").addEventListener("change", onChange);
    for (const swatch of byId("colours").children) {
      swatch.style.setProperty("--swatch", swatch.value);
      swatch.addEventListener("click", () => document.querySelector("[name=tool][value=pen]").click());
    }
    addEventListener("keydown", (event) => {
      const key = event.key?.toLowerCase();
      if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || event.target.closest("#data")) return;
      event.preventDefault();
      byId(key === "y" || event.shiftKey ? "redo" : "undo").click();
    });
    new ResizeObserver(() => this.#paint()).observe(byId("sheet"));
    this.#paint();
  }

  get tool() {
    return chosen("tool");
  }

  /** Replaces the sheet, in a way that can be undone. */
  put(sheet) {
    [this.#earlier, this.#later] = [[...this.#earlier.slice(1 - UNDO_STEPS), this.sheet], []];
    this.#show(sheet);
  }

  /** Brings a saved sheet back, with its strokes still to be undone one by one. */
  restore({ strokes, ...parts }) {
    const sheets = [fresh(parts)];
    for (const stroke of strokes) sheets.push(withStroke(sheets.at(-1), stroke));
    this.#earlier = sheets.slice(-UNDO_STEPS, -1);
    this.#show(sheets.at(-1));
  }

  /** Shows an answer's panels and heat. */
  mark(marks) {
    this.#marks = marks;
    this.#paintOverlay();
  }

  get #isEmpty() {
    return isBlank(this.sheet) && !this.sheet.crop;
  }

  get #view() {
    return this.#enlarged && this.sheet.crop ? around(this.sheet.crop) : WHOLE;
  }

  /** In the middle of a line, going back drops only that line. */
  #travel(from, to) {
    if (this.#gesture) return this.#dropGesture();
    if (!from.length) return;
    to.push(this.sheet);
    this.#show(from.pop());
  }

  #show(sheet) {
    const before = this.sheet;
    [this.sheet, this.#gesture] = [sheet, null];
    if (sheet.picture !== before.picture || (sheet !== before && this.#isEmpty)) {
      document.querySelector(`[name=tool][value=${sheet.picture ? "crop" : "pen"}]`).checked = true;
    }
    // A figure is small on its page.
    if (!before.crop || sheet.picture !== before.picture) this.#enlarged = Boolean(sheet.picture?.isDocument);
    this.#paint();
    if (sheet !== before) this.#onChange();
  }

  /** From fractions of what the board shows to fractions of the sheet. */
  #onSheet([x, y]) {
    const [left, top, width, height] = rectangle(this.#view, WHOLE);
    return [left + x * width, top + y * height].map((at) => Math.round(at * 1e4) / 1e4);
  }

  /** Sheet fractions, across and down, for each pixel on the screen. */
  get #pixel() {
    const [, , width, height] = rectangle(this.#view, WHOLE);
    return [width / byId("sheet").clientWidth, height / byId("sheet").clientHeight];
  }

  #cropDrag(point) {
    return cropDrag(this.sheet.crop, this.#onSheet(point), this.#pixel.map((size) => size * GRIP_PIXELS));
  }

  /** A width on the board, as a fraction of the sheet's long side. */
  #nibWidth(width) {
    const [area, [across, down]] = [byId("sheet"), this.#pixel];
    return width * Math.max(area.clientWidth, area.clientHeight) * Math.min(across, down);
  }

  #panelAt(point) {
    return panelAt(byId("overlay"), { ...this.#marks, crop: this.sheet.crop, view: this.#view }, point);
  }

  #begin(point, keyboard) {
    const panel = keyboard ? -1 : this.#panelAt(point);
    const gesture = { start: point, last: point, touched: isInside(point), panel };
    if (this.tool === "crop") {
      this.#gesture = { ...gesture, drag: this.#cropDrag(point) };
      return;
    }
    const [colour, width] = this.tool === "pen" ? [chosen("colour"), PEN_WIDTH] : ["#fff", ERASER_WIDTH];
    this.#gesture = { ...gesture, stroke: { colour, width: this.#nibWidth(width), points: [this.#onSheet(point)] } };
    byId("hint").hidden = true;
    if (panel < 0) paintStroke(byId("ink"), this.#gesture.stroke, this.#view);
  }

  #move(point) {
    const gesture = this.#gesture;
    if (!gesture || Math.hypot(point[0] - gesture.last[0], point[1] - gesture.last[1]) <= LEAST_MOVE) return;
    gesture.last = point;
    gesture.touched ||= isInside(point);
    if (Math.hypot(point[0] - gesture.start[0], point[1] - gesture.start[1]) > LEAST_CROP) gesture.panel = -1;
    if (gesture.drag) {
      gesture.crop = gesture.drag.to(this.#onSheet(point));
    } else {
      gesture.stroke.points.push(this.#onSheet(point));
      paintStroke(byId("ink"), { ...gesture.stroke, points: gesture.stroke.points.slice(-2) }, this.#view);
    }
  }

  #end() {
    const { stroke, crop, drag, touched, panel = -1 } = this.#gesture ?? {};
    const [, , width, height] = rectangle(this.#view, WHOLE);
    if (panel >= 0) {
      this.#show(this.sheet);
      this.#onPanel(panel);
    } else if (stroke && (touched || stroke.points.length > 1)) {
      // A tap of the pen means a point of a scatter plot, so it is fatter than a line.
      const isDot = stroke.points.length === 1 && this.tool === "pen";
      this.put(withStroke(this.sheet, isDot ? { ...stroke, width: 2 * stroke.width } : stroke));
    } else if (crop && Math.min((crop[2] - crop[0]) / width, (crop[3] - crop[1]) / height) > LEAST_CROP) {
      const { picture, strokes, edits } = this.sheet;
      this.put(fresh({ picture, strokes, crop, ...(drag.adjusts && { edits }) }));
    } else {
      this.#show(this.sheet);
    }
  }

  #hover(point, keyboard) {
    const isEraser = this.tool === "eraser";
    const cursor = point && (keyboard || isEraser) ? { point, width: isEraser ? ERASER_WIDTH : 0 } : null;
    const changed = cursor || this.#cursor || this.#gesture?.drag;
    this.#cursor = cursor;
    if (changed) this.#paintOverlay();
    if (!point || keyboard || this.#gesture) return;
    const own = isEraser ? "none" : this.tool === "crop" ? this.#cropDrag(point).cursor : "";
    byId("frame").style.cursor = this.#panelAt(point) >= 0 ? "pointer" : isInside(point) || !isEraser ? own : "";
  }

  #paint() {
    const [area, view] = [byId("sheet"), this.#view];
    area.style.setProperty("--ratio", (ratioOf(this.sheet) * (view[2] - view[0])) / (view[3] - view[1]));
    for (const canvas of [byId("ink"), byId("overlay")]) {
      canvas.width = Math.ceil(area.clientWidth * devicePixelRatio);
      canvas.height = Math.ceil(area.clientHeight * devicePixelRatio);
    }
    paint(byId("ink"), this.sheet, view, this.#sharpened(view));
    if (this.#gesture?.stroke) paintStroke(byId("ink"), this.#gesture.stroke, view);
    this.#paintOverlay();
    byId("hint").hidden = !isBlank(this.sheet) || Boolean(this.#gesture);
    byId("uncrop").hidden = byId("enlarge").hidden = !this.sheet.crop;
    byId("enlarge").setAttribute("aria-pressed", this.#enlarged);
    enable(byId("undo"), this.#earlier.length);
    enable(byId("redo"), this.#later.length);
    enable(byId("clear"), !this.#isEmpty);
  }

  /** The server draws a part of a PDF or a large photo with more detail than the whole has. */
  #sharpened(view) {
    const { picture, crop } = this.sheet;
    if (view === WHOLE || !picture) return null;
    if (this.#detail.picture !== picture || this.#detail.crop !== crop) {
      const detail = (this.#detail = { picture, crop });
      const show = (bitmap) => Object.assign(detail, { bitmap }) === this.#detail && this.#paint();
      // Without it, the view is only softer.
      decode(picture.file, { page: picture.page, crop: view.join(",") }).then(createImageBitmap).then(show, () => {});
    }
    return this.#detail.bitmap;
  }

  #paintOverlay() {
    const dragged = this.#gesture?.crop;
    const marks = dragged ? { crop: dragged } : { ...this.#marks, crop: this.sheet.crop };
    paintOverlay(byId("overlay"), { ...marks, view: this.#view, cursor: this.#cursor });
  }
}
