// What the page asks the server, in order: the names, then the figure that they describe, then its chart.

import { Follower } from "./follower.js";
import { drawChart, getJson, recommend } from "./server.js";
import { isBlank, upload } from "./sheet.js";

const EVERY_API = 10_000;
// Below this score a call counts as not seen, whatever its heat.
export const LEAST_SCORE = 0.01;

export class Questions {
  /** The last request for a chart. */
  request = null;
  #subject = null;

  /** `onAnswer` is called when any of them has been answered. */
  constructor(onAnswer) {
    for (const name of ["names", "reading", "chart", "where", "example"]) this[name] = new Follower(onAnswer);
  }

  /** Whether the chart is not yet for what is on the board. */
  get busy() {
    return !(this.names.current && this.reading.current && this.chart.current);
  }

  /** The names for the whole figure, or for one panel. */
  part(panel) {
    const answer = this.names.shown.value;
    return answer?.panels[panel] ?? answer;
  }

  /** Each step waits for the one before it, and meanwhile goes on showing its last answer. */
  follow({ sheet, library, language, panel, pressed, side }) {
    const { id, subject, edits } = sheet;
    const aboutSheet = (query, own = subject) => ({
      about: [id, query],
      subject: own,
      ask: (signal) => {
        const { file, query: view } = upload(sheet);
        return recommend(file, { ...view, ...query }, signal);
      },
    });
    const naming = aboutSheet({ language, top: EVERY_API, code: false }, `${subject} ${language}`);
    this.names.want(isBlank(sheet) ? null : naming);

    const answer = this.names.current ? this.names.shown.value : null;
    if (this.#subject !== subject) for (const later of [this.reading, this.chart]) later.want(null);
    this.#subject = subject;
    if (this.names.current) {
      const draws = answer && (answer.recommended.length || edits.any);
      const query = { language: (edits.any && edits.language) || language, ...edits.ofNames };
      this.reading.want(draws ? aboutSheet(query) : null);
    }
    if (this.names.current && this.reading.current) {
      const { figure, panels } = this.reading.shown.value ?? {};
      // A panel of a kind that is not redrawn has only its example.
      const isDrawn = figure && (panel === null || (panels[panel] && figure.panels[panel]?.series?.length));
      const request = (this.request = { figure, library, panel, edits: edits.ofFigure, side });
      const about = [this.reading.key, library, panel, edits.ofFigure];
      this.chart.want(isDrawn ? { about, subject, ask: (signal) => drawChart(request, signal) } : null);
    }

    const rank = answer ? this.part(panel).apis.findIndex((api) => api.name === pressed.where) : -1;
    const isSought = rank >= 0 && this.part(panel).apis[rank].score >= LEAST_SCORE;
    const heat = { language, top: rank + 1, code: false, occlude: true };
    if (this.names.current) this.where.want(isSought ? aboutSheet(heat, `${subject} ${pressed.where}`) : null);

    const example = { language, label: pressed.example, library };
    const askExample = (signal) => getJson("api/example", example, signal);
    this.example.want(pressed.example && { about: example, subject: pressed.example, ask: askExample });
  }
}
