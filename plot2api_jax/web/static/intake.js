// Every way that a picture comes in: chosen, photographed, dropped, pasted, or an example.

import { byId } from "./element.js";
import { decode, getFile } from "./server.js";

export class Intake {
  #picture = null;
  #turn = 0;
  #maxBytes;
  #onPicture;

  constructor({ maxBytes, onPicture }) {
    [this.#maxBytes, this.#onPicture] = [maxBytes, onPicture];
    for (const [button, input] of [["choose", "file"], ["photograph", "camera"]].map((ids) => ids.map(byId))) {
      button.addEventListener("click", () => input.click());
      input.addEventListener("change", () => {
        this.#openFirst(input.files);
        input.value = ""; // so that the same file can be chosen again
      });
    }
    for (const button of byId("examples").children) {
      const { src, alt } = button.firstElementChild;
      button.title = alt;
      button.addEventListener("click", () => this.#open(getFile(src), alt));
    }
    byId("page").addEventListener("change", ({ target }) =>
      this.#open(this.#picture.file, this.#picture.name, Math.max(1, Math.round(target.valueAsNumber) || 1)),
    );
    addEventListener("paste", (event) => this.#openFirst(event.clipboardData.files));
    for (const type of ["dragover", "dragleave", "drop"]) {
      addEventListener(type, (event) => {
        event.preventDefault();
        document.body.classList.toggle("dragging", type === "dragover");
      });
    }
    addEventListener("drop", ({ dataTransfer: { files } }) => {
      if (!files.length) byId("notice").textContent = "That was a link or text. Save the picture, then drop its file.";
      this.#openFirst(files);
    });
  }

  /** Names the picture that is on the board. One that is still being read is now out of date. */
  settle(picture) {
    this.#turn++;
    this.#picture = picture;
    byId("notice").textContent = "";
    if (byId("file-name").textContent !== picture?.name) byId("file-name").textContent = picture?.name ?? "";
    byId("paging").hidden = !picture?.hasPages;
    byId("page").value = picture?.page ?? 1;
  }

  #openFirst([file]) {
    if (file) this.#open(file, file.name);
  }

  async #open(source, name, page = 1) {
    const turn = ++this.#turn;
    byId("file-name").textContent = `Reading ${name}…`;
    try {
      const file = await this.#inMemory(await source);
      const picture = { file, name, page, bitmap: await decode(file, page), hasPages: await hasPages(file) };
      if (turn === this.#turn) this.#onPicture(picture);
    } catch (error) {
      if (turn !== this.#turn) return;
      this.settle(this.#picture);
      byId("notice").textContent = `${name}: ${error.message}`;
    }
  }

  /** A browser refuses to read a file again once it has changed on disk, as a plot that is saved anew does. */
  async #inMemory(file) {
    if (file.size > this.#maxBytes) throw new Error(`the file is larger than ${this.#maxBytes / 1e6} MB`);
    const bytes = await file.arrayBuffer().catch(() => {
      throw new Error("this is a folder, or a file that cannot be opened");
    });
    return new Blob([bytes]);
  }
}

const hasPages = async (file) => /%PDF-|^II\*|^MM\0\*/.test(await file.slice(0, 1024).text());
