// Keeps the answer in step with the board. A question is { sheet, language, occlude }.
//
// One request runs at a time, and questions that are overtaken while they wait are never sent. An answer to a stroke
// that is no longer the last is still shown, unless a newer one has been.

import { recommend } from "./server.js";
import { isBlank, sameView, upload } from "./sheet.js";

const IDLE_MS = 250;

const keyOf = ({ language, occlude }) => `${language} ${occlude}`;

export class Follower {
  #answers = new WeakMap(); // by sheet, then by key: undoing and switching language need no request
  #wanted = { number: 0 };
  #shown = 0;
  #running = null;
  #held = false;
  #timer;
  #languages;
  #show;

  /** `show` gets { sheet, language } with an `answer`, an `error`, or for a blank sheet neither. */
  constructor(languages, show) {
    [this.#languages, this.#show] = [languages, show];
  }

  get busy() {
    return this.#shown < this.#wanted.number;
  }

  follow(question) {
    this.#held = false;
    this.#wanted = { ...question, number: this.#wanted.number + 1 };
    if (this.#running && !sameView(this.#running.sheet, question.sheet)) this.#running.stopper.abort();
    this.#advance();
  }

  /** A stroke has begun, and its answer should find the server free. */
  hold() {
    this.#held = true;
    clearTimeout(this.#timer);
  }

  #known(question) {
    return this.#answers.get(question.sheet)?.[keyOf(question)];
  }

  #advance() {
    clearTimeout(this.#timer);
    const wanted = this.#wanted;
    if (isBlank(wanted.sheet)) return this.#deliver(wanted, {});
    const answer = this.#known(wanted);
    if (answer) this.#deliver(wanted, { answer });
    if (this.#running) return;
    if (this.busy) return this.#ask(wanted);
    const others = this.#languages.map((language) => ({ ...wanted, language, number: 0 }));
    const next = others.find((other) => !this.#known(other));
    if (answer && next && !this.#held) this.#timer = setTimeout(() => this.#ask(next), IDLE_MS);
  }

  async #ask(question) {
    const { sheet, language, occlude } = question;
    const [stopper, before] = [new AbortController(), this.#wanted];
    this.#running = { sheet, stopper };
    let outcome;
    try {
      const { file, query } = upload(sheet);
      outcome = { answer: await recommend(file, { ...query, language, occlude, heat: true }, stopper.signal) };
      this.#answers.set(sheet, { ...this.#answers.get(sheet), [keyOf(question)]: outcome.answer });
    } catch (error) {
      outcome = { error: error.message };
    }
    this.#running = null;
    if (!stopper.signal.aborted && language === this.#wanted.language) this.#deliver(question, outcome);
    // A failure is not tried again until something changes.
    if (outcome.answer || before !== this.#wanted) this.#advance();
  }

  #deliver({ number, sheet, language }, outcome) {
    if (number <= this.#shown) return;
    this.#shown = number;
    this.#show({ sheet, language, ...outcome });
  }
}
