// The drawing board: its tools, its history and its two canvases.

import { byId } from "./element.js";
import { watchGestures } from "./gestures.js";
import { paintOverlay } from "./overlay.js";
import { BLANK, isBlank, paint, paintStroke, ratioOf } from "./sheet.js";

// Fractions of the sheet.
const PEN_WIDTH = 0.0055;
const ERASER = { colour: "#fff", width: 0.045 };
const LEAST_MOVE = 0.004;
const LEAST_CROP = 0.03;
const GRIP = 0.05;

const UNDO_STEPS = 500;

const chosen = (name) => document.querySelector(`[name=${name}]:checked`).value;
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export class Board {
  sheet = BLANK;
  #earlier = [];
  #gesture = null;
  #cursor = null;
  #marks = {};
  #onChange;

  /** `onBegin` is called as a gesture starts, and `onChange` with each new sheet. */
  constructor({ onBegin, onChange }) {
    this.#onChange = onChange;
    watchGestures(byId("sheet"), {
      begin: (point) => {
        onBegin();
        this.#begin(point);
      },
      move: (point) => this.#move(point),
      end: () => this.#end(),
      cancel: () => this.#show(this.sheet),
      point: (cursor) => {
        this.#cursor = cursor;
        this.#paintOverlay();
      },
    });
    byId("undo").addEventListener("click", () => this.#undo());
    byId("clear").addEventListener("click", () => this.sheet === BLANK || this.put(BLANK));
    byId("uncrop").addEventListener("click", () => {
      this.put({ ...this.sheet, crop: null });
      byId("choose").focus();
    });
    for (const swatch of byId("colours").children) {
      swatch.style.setProperty("--swatch", swatch.value);
      swatch.addEventListener("click", () => this.#useTool("pen"));
    }
    addEventListener("keydown", (event) => {
      if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || event.shiftKey) return;
      event.preventDefault();
      this.#undo();
    });
    new ResizeObserver(() => this.#paint()).observe(byId("sheet"));
    this.#paint();
  }

  /** Replaces the sheet, in a way that can be undone. */
  put(sheet) {
    this.#earlier = [...this.#earlier.slice(1 - UNDO_STEPS), this.sheet];
    this.#show(sheet);
  }

  /** Shows an answer's panels and heat. */
  mark(marks) {
    this.#marks = marks;
    byId("tips").classList.toggle("heated", Boolean(marks.heat));
    this.#paintOverlay();
  }

  #undo() {
    if (this.#earlier.length) this.#show(this.#earlier.pop());
  }

  #show(sheet) {
    const before = this.sheet;
    [this.sheet, this.#gesture] = [sheet, null];
    if (sheet.picture !== before.picture || (sheet === BLANK && before !== BLANK)) {
      this.#useTool(sheet.picture ? "crop" : "pen");
    }
    this.#paint();
    if (sheet !== before) this.#onChange(sheet);
  }

  #useTool(name) {
    document.querySelector(`[name=tool][value=${name}]`).checked = true;
  }

  #begin(point) {
    const tool = chosen("tool");
    if (tool === "crop") {
      this.#gesture = { anchor: oppositeCorner(this.sheet.crop, point) ?? point, crop: null };
      return;
    }
    const nib = tool === "pen" ? { colour: chosen("colour"), width: PEN_WIDTH } : ERASER;
    this.#gesture = { ...nib, points: [point] };
    byId("hint").hidden = true;
    paintStroke(byId("ink"), { ...nib, points: [point, point] });
  }

  #move(point) {
    const gesture = this.#gesture;
    if (gesture?.anchor) {
      gesture.crop = [Math.min, Math.max].flatMap((pick) => point.map((at, axis) => pick(at, gesture.anchor[axis])));
      this.#paintOverlay();
    } else if (gesture && distance(point, gesture.points.at(-1)) > LEAST_MOVE) {
      gesture.points.push(point);
      paintStroke(byId("ink"), { ...gesture, points: gesture.points.slice(-2) });
    }
  }

  #end() {
    const { points, crop } = this.#gesture ?? {};
    if (points) this.put({ ...this.sheet, strokes: [...this.sheet.strokes, this.#gesture] });
    else if (crop && Math.min(crop[2] - crop[0], crop[3] - crop[1]) > LEAST_CROP) this.put({ ...this.sheet, crop });
    else this.#show(this.sheet);
  }

  #paint() {
    const area = byId("sheet");
    area.style.setProperty("--ratio", ratioOf(this.sheet));
    for (const canvas of [byId("ink"), byId("overlay")]) {
      canvas.width = Math.ceil(area.clientWidth * devicePixelRatio);
      canvas.height = Math.ceil(area.clientHeight * devicePixelRatio);
    }
    paint(byId("ink"), this.sheet);
    if (this.#gesture?.points) paintStroke(byId("ink"), this.#gesture);
    this.#paintOverlay();
    byId("hint").hidden = !isBlank(this.sheet) || Boolean(this.#gesture);
    byId("uncrop").hidden = !this.sheet.crop;
    // A disabled button would drop the keyboard's focus.
    byId("undo").setAttribute("aria-disabled", !this.#earlier.length);
    byId("clear").setAttribute("aria-disabled", this.sheet === BLANK);
  }

  #paintOverlay() {
    const dragged = this.#gesture?.crop;
    const marks = dragged ? { crop: dragged } : { ...this.#marks, crop: this.sheet.crop };
    paintOverlay(byId("overlay"), { ...marks, cursor: this.#cursor });
  }
}

/** Dragging a corner of the crop resizes it: the corner across from it stays. */
function oppositeCorner(crop, point) {
  if (!crop) return null;
  const corners = [[crop[0], crop[1]], [crop[2], crop[1]], [crop[0], crop[3]], [crop[2], crop[3]]];
  const held = corners.findIndex((corner) => distance(corner, point) < GRIP);
  return held < 0 ? null : corners[3 - held];
}
