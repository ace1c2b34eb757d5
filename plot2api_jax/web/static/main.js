// Holds the user's choices, and keeps every part of the page in step with them and with the server's answers.

import { Board } from "./board.js";
import { nameOf, showCalls, showPanels, showVerdict } from "./calls.js";
import { showChart } from "./chart.js";
import { showCode } from "./code.js";
import { announce, byId, segment, sentence } from "./element.js";
import { Intake, decoded } from "./intake.js";
import { load, save } from "./memory.js";
import { notify } from "./notice.js";
import { SEEN } from "./overlay.js";
import { LEAST_SCORE, Questions } from "./questions.js";
import { connection, drawChart, getJson } from "./server.js";
import { fresh, isBlank } from "./sheet.js";
import { TableView, isTable } from "./table.js";
import { Takeaway } from "./takeaway.js";

const WAITING = "Waiting for the server… Is plot2api serve still running?";
const CROPPING = "Drag over a part to read it alone.";
const ADJUSTING = "Drag inside to move it, or a corner to resize it.";
const DOWNLOAD_SIDE = 1920;
const NOT_PRESSED = { where: null, example: null };

let ready = false;
connection.addEventListener("change", () => {
  if (ready) update();
  else showVerdict({ trouble: connection.away ? WAITING : null });
});
const settings = await getJson("api/settings").catch((error) => {
  notify(`The page cannot start: ${error.message}.`);
  throw error;
});
const saved = load();
const { libraries } = settings;
let choice = libraries.find(({ id }) => id === saved?.choices.library) ?? libraries.find(({ first }) => first);
let panel = null; // an index; null is the whole figure
let pressed = NOT_PRESSED; // labels
let listed = []; // labels that were picked from the menu
let seen = null; // the sheet of the last update
let lastChart = {};

const questions = new Questions(update);
const takeaway = new Takeaway();
const table = new TableView({ onEdit: edited, onPaste: pasteTable });
const board = new Board({ onChange: update, onPanel: (index) => choosePanel(index === panel ? null : index) });
const intake = new Intake({
  maxBytes: settings.max_bytes,
  onPicture: (picture) => board.put(fresh({ picture })),
  onText: (text) => Boolean(questions.chart.shown.value) && isTable(text) && Boolean(pasteTable(panel ?? 0, text)),
});

function update() {
  if (!ready) return;
  const { sheet } = board;
  if (sheet !== seen) {
    if (sheet.subject !== seen?.subject) [panel, pressed, listed, lastChart] = [null, NOT_PRESSED, [], {}];
    pressed = { ...pressed, example: null };
    seen = sheet;
    intake.settle(sheet.picture);
    notify();
  }
  if (questions.names.shown.value && !questions.names.shown.value.panels[panel]) panel = null;
  if (!sheet.edits.any) sheet.edits.language = null;
  document.querySelector("main").classList.toggle("blank", isBlank(sheet));
  const side = Math.round(Math.min(1400, Math.max(640, byId("frame").clientWidth * devicePixelRatio)));
  questions.follow({ sheet, library: choice.id, language: choice.language, panel, pressed, side });
  document.querySelector("main").setAttribute("aria-busy", questions.busy);
  document.querySelector("main").dataset.naming = !questions.names.current;
  document.body.classList.toggle("away", connection.away);
  showNames();
  showRedrawing();
  save(sheet, { library: choice.id, panel });
}

/** The calls that are switched on. Corrections in the other language reach these names through the chart. */
function drawnCalls() {
  const { names, language } = board.sheet.edits;
  const inChart = Object.keys(names).length && language !== choice.language && questions.chart.shown.value?.names;
  const isDrawn = (api) => (inChart ? inChart.includes(api.name) : (names[api.name] ?? api.recommended));
  return questions.part(panel)?.apis.filter(isDrawn) ?? [];
}

function showNames() {
  const { value: answer, error } = questions.names.shown;
  const [part, drawn, { id: library, language }] = [questions.part(panel), drawnCalls(), choice];
  const trouble = connection.away ? WAITING : error && sentence(error);
  showVerdict({ part, drawn, library, trouble, calm: isBlank(board.sheet) ? "" : "Looking…" });
  showPanels(answer?.panels.length ?? 0, panel, choosePanel);
  const { entries } = settings.languages.find(({ id }) => id === language);
  const touched = [...listed, ...Object.keys(board.sheet.edits.names)];
  const guesses = part?.message === "the picture is blank" ? null : part;
  showCalls({ part: guesses, drawn, touched, entries, library, language, pressed }, { draw, press, list });

  const { heat, tip } = whereSeen(part?.apis.find((api) => api.name === pressed.where));
  board.mark({ panels: answer?.panels, chosen: panel, heat });
  const cropTip = board.sheet.crop ? ADJUSTING : CROPPING;
  announce(byId("tip"), tip ?? (board.tool === "crop" ? cropTip : ""));
  byId("tips").classList.toggle("urgent", Boolean(tip));
}

function whereSeen(api) {
  if (!api) return {};
  const [name, { value, error }] = [nameOf(api, choice.id), questions.where.shown];
  if (api.score < LEAST_SCORE) return { tip: `${name} is not seen here.` };
  if (!value) return { tip: error ? sentence(error) : `Looking for ${name}…` };
  const part = value.panels[panel] ?? value;
  const grid = part.apis.find(({ name }) => name === api.name)?.heat;
  if (!grid) return { tip: "This model cannot say where it saw that." };
  if (!grid.some((row) => row.some((cell) => cell >= SEEN))) return { tip: `${name} is not seen here.` };
  return { heat: { grid, region: part.region }, tip: `The bright parts are ${name}.` };
}

function showRedrawing() {
  const { names, reading, chart, example } = questions;
  const [read, drawn] = [reading.shown.value, chart.shown.value];
  const error = reading.shown.error ?? chart.shown.error;
  // While a cell holds no number yet, the last chart stays, dimmed.
  const isMistyped = Boolean(drawn && !drawn.code);
  if (!isMistyped) lastChart = drawn ?? {};
  byId("answer").classList.toggle("mistyped", isMistyped);
  const code = drawn ? drawn.code : questions.busy ? null : (read?.panels[panel] ?? read)?.code;
  const otherwise = error ? sentence(error) : names.shown.error ? "" : withoutChart(drawn, code);
  showChart({ ...lastChart, library: choice.id, otherwise });
  table.show(drawn ?? {}, board.sheet.edits, drawn?.problem ? sentence(drawn.problem) : "");

  const sample = questions.part(panel)?.apis.find((api) => api.name === pressed.example);
  const shown = sample ? example.shown.value?.code : code;
  const title = drawn ? `Script for ${choice.id}` : "Example script";
  showCode(sample ? `Example of ${nameOf(sample, choice.id)}` : title, shown ?? lastChart.code ?? code);
  const picture = drawn?.png && (async () => (await drawChart({ ...questions.request, side: DOWNLOAD_SIDE })).png);
  const language = drawn ? choice.language : read?.language;
  const busy = questions.busy || !example.current;
  takeaway.offer({ code, shown, table: drawn?.table, picture, language, busy, away: connection.away });
}

function withoutChart(drawn, code) {
  if (questions.busy) return "Redrawing…";
  if (drawn) return drawn.code ? "This chart is too large to show here. Its script draws it." : "";
  if (code) return "This kind of chart is not redrawn. The script is an example of it, with made-up numbers.";
  if (drawnCalls().length) return "These names come with no chart or script.";
  return byId("calls").hidden ? "Nothing to redraw yet." : "Nothing to redraw yet. Draw on, or switch a call on.";
}

function edited() {
  board.sheet.edits.language ??= choice.language;
  pressed = { ...pressed, example: null };
  notify();
  update();
}

/** A table that does not fit is not kept, so it costs no earlier edit. */
async function pasteTable(number, text) {
  const { edits } = board.sheet;
  const pasted = { ...edits.pasted, [number]: text };
  const trial = { ...questions.request, edits: { pasted }, side: 200 };
  const { problem } = await drawChart(trial).catch(({ message }) => ({ problem: message }));
  if (problem) return notify(`That does not fit: ${problem.replace(/^the table: /, "")}`);
  [edits.pasted, edits.cells] = [pasted, edits.cells.filter((edit) => edit.panel !== number)];
  table.refresh();
  edited();
}

function draw(api, on) {
  const { edits } = board.sheet;
  if (edits.language !== choice.language) {
    const drawn = drawnCalls();
    const differing = questions.part(panel).apis.filter((one) => drawn.includes(one) !== one.recommended);
    edits.names = Object.fromEntries(differing.map((one) => [one.name, !one.recommended]));
    edits.language = choice.language;
  }
  if (on === api.recommended && api.name in edits.names) delete edits.names[api.name];
  else edits.names[api.name] = on;
  listed = [...listed, api.name];
  edited();
}

function list(label) {
  listed = [...listed, label];
  draw(questions.part(panel).apis.find((api) => api.name === label), true);
  byId(`draw-${label}`).focus();
}

function press(kind, { name }) {
  pressed = { ...pressed, [kind]: pressed[kind] === name ? null : name };
  update();
  if (pressed[kind]) byId(kind === "where" ? "board" : "script").scrollIntoView({ block: "nearest" });
}

function choosePanel(index) {
  [panel, pressed] = [index, { ...pressed, example: null }];
  update();
}

function libraryChoice(library) {
  return segment("library", library.id, library.id, library === choice, () => {
    if (library.language !== choice.language) [pressed, listed] = [NOT_PRESSED, []];
    choice = library;
    update();
  });
}

if (libraries.length > 1) byId("libraries").append(...libraries.map(libraryChoice));
if (saved) {
  const { picture, strokes, crop, edits } = saved;
  // A server with other adapters does not know these names.
  if (!settings.languages.some(({ id }) => id === edits.language)) Object.assign(edits, { language: null, names: {} });
  await (picture ? decoded(picture) : Promise.resolve(null)).then(
    (shown) => board.restore({ picture: shown, strokes, crop, edits }),
    ({ message }) => notify(`${picture.name} was not opened again: ${message}.`),
  );
  [seen, panel] = [board.sheet, saved.choices.panel];
  intake.settle(board.sheet.picture);
}
ready = true;
update();
document.body.dataset.ready = "";
