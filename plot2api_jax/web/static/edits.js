// What the user has corrected. Edits belong to a picture: more strokes keep them, and they return with it on Undo.

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const REMEMBERED_TABLES = 40;

export class Edits {
  /** That of the names which were corrected. They go on deciding the chart, so a change of library changes no mark. */
  language = null;
  names = {}; // by label: whether to draw it
  pasted = {}; // by panel
  cells = []; // { panel, before, after }: it holds wherever those very numbers are read
  words = {};

  constructor(saved = {}) {
    Object.assign(this, saved);
  }

  get any() {
    return [this.names, this.pasted, this.cells, this.words].some((part) => Object.keys(part).length);
  }

  get ofFigure() {
    return { pasted: this.pasted, cells: this.cells, words: this.words };
  }

  get ofNames() {
    const labels = (on) => Object.keys(this.names).filter((label) => this.names[label] === on).sort();
    return { with: labels(true), without: labels(false) };
  }

  rowsOf({ panel, rows }) {
    return this.cells.find((edit) => edit.panel === panel && same(edit.before, rows))?.after ?? rows;
  }

  setRows({ panel, rows }, after) {
    const others = this.cells.filter((edit) => edit.panel !== panel || !same(edit.before, rows));
    this.cells = same(rows, after) ? others : [...others.slice(-REMEMBERED_TABLES), { panel, before: rows, after }];
  }

  setWords({ key, text }, after) {
    const { [key]: _, ...others } = this.words;
    this.words = after === text ? others : { ...others, [key]: after };
  }

  reset() {
    Object.assign(this, new Edits());
  }
}
