// Keeps one kind of answer in step with a question that changes.
//
// One request runs at a time, and questions that are overtaken while they wait are never sent. The answer to an
// overtaken question is still shown, unless a newer one has been or its subject is gone.

const REMEMBERED = 24;

export class Follower {
  /** { value } or { error }, or neither while there is nothing to show. */
  shown = {};
  #wanted = { key: null, number: 0 };
  #shownNumber = 0;
  #running = null;
  #known = new Map();
  #onAnswer;

  constructor(onAnswer) {
    this.#onAnswer = onAnswer;
  }

  /** Whether `shown` is for the last question. */
  get current() {
    return this.#shownNumber === this.#wanted.number;
  }

  get key() {
    return this.#wanted.key;
  }

  /**
   * A question is { about, subject, ask(signal) }, or null for none. Those with an equal `about` have one answer.
   * An answer that is already known is in `shown` at once, with no call of `onAnswer`.
   */
  want(question) {
    const key = question && JSON.stringify(question.about);
    if (key === this.#wanted.key) return;
    const sameSubject = question && question.subject === this.#wanted.subject;
    this.#wanted = { ...question, key, number: this.#wanted.number + 1 };
    if (!sameSubject) {
      this.#running?.abort();
      this.shown = {};
    }
    this.#advance();
  }

  #advance() {
    const wanted = this.#wanted;
    if (wanted.key === null) this.#deliver(wanted, {});
    else if (this.#known.has(wanted.key)) this.#deliver(wanted, { value: this.#known.get(wanted.key) });
    else if (!this.#running && !this.current) this.#ask(wanted);
  }

  async #ask(question) {
    const { signal } = (this.#running = new AbortController());
    const outcome = await question.ask(signal).then((value) => ({ value }), ({ message }) => ({ error: message }));
    this.#running = null;
    if (outcome.value) this.#known.set(question.key, outcome.value);
    if (this.#known.size > REMEMBERED) this.#known.delete(this.#known.keys().next().value);
    if (!signal.aborted) this.#deliver(question, outcome);
    this.#advance();
    this.#onAnswer();
  }

  #deliver({ number }, outcome) {
    if (number > this.#shownNumber) [this.#shownNumber, this.shown] = [number, outcome];
  }
}
