// The numbers and words that were read, as fields to type in and paste over.

import { ORIGINS } from "./chart.js";
import { byId, element, rebuild } from "./element.js";
import { notify } from "./notice.js";

// Rows that are laid out until more are asked for.
const PAGE = 60;
const MOVES = { ArrowUp: -1, ArrowDown: 1, Enter: 1 };
const CELL = /("(?:[^"]|"")*"|[^\t\n]*)(\t|\n)/gy;

/** The cells that a spreadsheet copied. It quotes those that hold a line break. */
export function cellsOf(text) {
  const rows = [[]];
  for (const [, cell, end] of `${text.replace(/\r\n?/g, "\n").replace(/\n+$/, "")}\n`.matchAll(CELL)) {
    rows.at(-1).push(/^".*"$/s.test(cell) ? cell.slice(1, -1).replaceAll('""', '"').replaceAll("\n", " ") : cell);
    if (end === "\n") rows.push([]);
  }
  return rows.slice(0, -1);
}

/** Lines with separators, or a column of numbers; not markup. */
export function isTable(text) {
  const start = text.slice(0, 2000).trim();
  return !start.startsWith("<") && /[\t,;|].*\r?\n.*[\t,;|]|^.*(\r?\n *-?[\d.,]+){2}/.test(start);
}

export class TableView {
  #grids = [];
  #edits;
  #limit = PAGE;
  #version = 0; // counts the changes that did not come from typing in a field
  #onEdit;
  #onPaste;

  /** `onPaste` gets a panel, and the text of a table that should replace all its numbers. */
  constructor({ onEdit, onPaste }) {
    [this.#onEdit, this.#onPaste] = [onEdit, onPaste];
    byId("reset").addEventListener("click", () => {
      this.#edits.reset();
      this.#version++;
      byId("answer").focus({ preventScroll: true });
      onEdit();
    });
  }

  show({ grids = [], words = [] }, edits, problem) {
    if (edits !== this.#edits) this.#version++;
    [this.#grids, this.#edits] = [grids, edits];
    byId("data").hidden = !grids.length && !words.length && !edits.any;
    byId("reset").hidden = !edits.any;
    if (byId("problem").textContent !== problem) byId("problem").textContent = problem;
    const shapes = grids.map(({ columns, ...grid }) => [grid, columns.map(({ caption }) => caption)]);
    rebuild(byId("grids"), [shapes, this.#version, this.#limit], () => grids.map((grid, n) => this.#table(grid, n)));
    rebuild(byId("words"), [words, this.#version], () => words.map((entry) => this.#words(entry)));
    // An origin changes as one types, and must not cost the field its undo history.
    const origins = grids.flatMap(({ columns }) => columns.map(({ origin }) => origin)).filter(Boolean);
    byId("grids").querySelectorAll(".origin").forEach((badge, index) => {
      const { word, line } = ORIGINS[origins[index]];
      Object.assign(badge, { textContent: word, title: line, className: `origin ${origins[index]}` });
    });
  }

  /** The edits were changed from outside, so the fields are out of date. */
  refresh() {
    this.#version++;
  }

  #words(entry) {
    const field = textField(`words-${entry.key}`, this.#edits.words[entry.key] ?? entry.text, entry.text, (text) => {
      this.#edits.setWords(entry, text);
      this.#onEdit();
    });
    const caption = entry.place ? `${entry.place}: ${entry.caption.toLowerCase()}` : entry.caption;
    return element("label", {}, element("span", {}, caption), field);
  }

  #table(grid, number) {
    const [headings, ...body] = this.#edits.rowsOf(grid);
    const heading = ({ caption, origin }, column) =>
      element(
        "th",
        { scope: "col" },
        origin ? this.#cell(grid, number, headings, 0, column) : element("span", {}, caption),
        origin && element("span", { class: "origin" }),
      );
    const line = (cells, index) => {
      const row = index + 1;
      const attributes = { id: `remove-${number}-${row}`, class: "icon", "aria-label": `Remove row ${row}` };
      const onclick = () => this.#change(grid, (rows) => rows.splice(row, 1));
      const fields = cells.map((_, column) => element("td", {}, this.#cell(grid, number, cells, row, column)));
      const remove = body.length > 1 && element("button", { ...attributes, onclick }, "×");
      return element("tr", {}, element("th", { scope: "row" }, `${row}`), ...fields, element("td", {}, remove));
    };
    const unseen = (text) => element("th", { scope: "col" }, element("span", { class: "unseen" }, text));
    const table = element(
      "table",
      { "aria-label": `${grid.place} numbers`.trim() },
      element("thead", {}, element("tr", {}, unseen("Row"), ...grid.columns.map(heading), unseen("Remove"))),
      element("tbody", {}, ...body.slice(0, this.#limit).map(line)),
    );
    const more = () => {
      this.#limit *= 4;
      this.#onEdit();
    };
    const add = () => {
      this.#change(grid, (rows) => rows.push(headings.map(() => "")));
      byId(`cell-${number}-${body.length + 1}-0`)?.focus();
    };
    const [text, onclick] = body.length > this.#limit ? [`Show more of ${body.length} rows`, more] : ["Add a row", add];
    return element(
      "div",
      { class: "grid" },
      grid.place && element("h3", {}, grid.place),
      element("div", { class: "cells" }, table),
      element("button", { id: `extend-${number}`, onclick }, text),
    );
  }

  #cell(grid, number, cells, row, column) {
    const { caption } = grid.columns[column];
    const read = grid.rows.length === this.#edits.rowsOf(grid).length ? grid.rows[row][column] : null;
    const field = textField(`cell-${number}-${row}-${column}`, cells[column], read, (text) => {
      this.#edits.setRows(grid, this.#edits.rowsOf(grid).with(row, this.#edits.rowsOf(grid)[row].with(column, text)));
      this.#onEdit();
    });
    field.setAttribute("aria-label", row ? `${grid.rows[0][column] || caption}, row ${row}` : "Name of the series");
    if (!row) field.placeholder = caption;
    field.addEventListener("keydown", (event) => {
      if (!(event.key in MOVES) || event.isComposing) return;
      event.preventDefault();
      const neighbour = byId(`cell-${number}-${row + MOVES[event.key]}-${column}`);
      neighbour?.focus();
      neighbour?.select();
    });
    field.addEventListener("paste", (event) => this.#paste(event, grid, row, column));
    return field;
  }

  /** A whole table, pasted at the top left, replaces this one. Any other block fills cells from where it is pasted. */
  #paste(event, grid, row, column) {
    const text = event.clipboardData.getData("text/plain");
    const block = cellsOf(text);
    const [width, room] = [block.reduce((most, { length }) => Math.max(most, length), 0), grid.columns.length - column];
    if (block.length === 1 && width === 1) return;
    event.preventDefault();
    const hasHeadings = /\p{L}{2}|^\p{L}|^$/u.test(block[0].at(-1));
    const isCsv = width === 1 && /\p{L}/u.test(block[0][0]) && block.every(([cell]) => /[,;]/.test(cell));
    const isWhole = isCsv || (width > 1 && (width > room || (hasHeadings && row + column <= 1)));
    if (isWhole && block.length > 1 && row <= 1) return this.#onPaste(grid.panel, text);
    if (width > room) return notify("That is wider than the cells from here on. Paste a table into the first cell.");
    // A column that is copied with its heading starts one row higher.
    const top = row === 1 && hasHeadings && grid.columns[column].origin && /\d/.test(block[1]?.[0]) ? 0 : row;
    this.#change(grid, (rows) => {
      if (top <= 1 && width === grid.columns.length && block.length > 1) rows.length = top;
      block.forEach((cells, down) => {
        rows[top + down] ??= grid.columns.map(() => "");
        rows[top + down].splice(column, cells.length, ...cells);
      });
    });
  }

  #change(grid, alter) {
    const rows = structuredClone(this.#edits.rowsOf(grid));
    alter(rows);
    this.#edits.setRows(grid, rows);
    this.#version++;
    this.#onEdit();
  }
}

/** It is marked while it differs from what was `read`. */
function textField(id, value, read, onText) {
  const field = element("input", { id, autocomplete: "off", spellcheck: false, maxlength: 1000, size: 6 });
  const mark = () => field.classList.toggle("changed", read !== null && field.value !== read.replaceAll("\n", " "));
  field.value = value.replaceAll("\n", " ");
  mark();
  field.addEventListener("input", () => {
    mark();
    onText(field.value);
  });
  return field;
}
