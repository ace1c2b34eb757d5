// Every way that a picture comes in: chosen, photographed, dropped, pasted, an example, or another page.

import { byId, enable } from "./element.js";
import { keepable } from "./memory.js";
import { notify } from "./notice.js";
import { decode, getFile, pagesOf } from "./server.js";

const ADDRESS = /^\s*(?:[a-z][a-z\d+]+:\/|www\.|data:|blob:)/i;
const NO_ADDRESS = "That is an address, and nothing is downloaded. Copy the picture itself, or open its file.";

/** From { file, name, page, pages, isDocument } to a picture that a sheet can hold. */
export async function decoded(picture) {
  const shown = await decode(picture.file, { page: picture.page });
  return keepable({ ...picture, bitmap: await createImageBitmap(shown) }, shown);
}

export class Intake {
  #picture = null;
  #page = 1; // the one last asked for, which may not be here yet
  #turn = 0;
  #leaving; // a timer
  #maxBytes;
  #onPicture;

  /** `onText` is offered what is pasted outside a field, and says whether it took it. */
  constructor({ maxBytes, onPicture, onText }) {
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
      button.addEventListener("click", async () => {
        if (await this.#open(alt, async () => ({ file: await getFile(src), page: 1, pages: 1 }))) scrollTo(0, 0);
      });
    }
    byId("previous").addEventListener("click", () => this.#turnTo(this.#page - 1));
    byId("next").addEventListener("click", () => this.#turnTo(this.#page + 1));
    byId("page").addEventListener("change", ({ target }) => {
      if (this.#turnTo(Number(target.value))) return;
      notify(`There is no page ${target.value}: the file has ${this.#picture.pages}.`);
      target.value = this.#page;
    });
    addEventListener("paste", (event) => {
      const { files } = event.clipboardData;
      const text = event.clipboardData.getData("text/plain");
      // A spreadsheet puts a picture of its cells on the clipboard too, so the text comes first.
      if (event.defaultPrevented || (text && event.target.matches?.("input:not([type])")) || onText(text)) return;
      this.#take(files, text);
    });
    this.#watchDrags();
  }

  /** Names the picture that is on the board. One that is still being read is now out of date. */
  settle(picture) {
    this.#turn++;
    [this.#picture, this.#page] = [picture, picture?.page ?? 1];
    if (byId("file-name").textContent !== picture?.name) byId("file-name").textContent = picture?.name ?? "";
    byId("paging").hidden = !(picture?.pages > 1);
    byId("page").value = this.#page;
    byId("pages").textContent = `of ${picture?.pages}`;
    enable(byId("previous"), this.#page > 1);
    enable(byId("next"), this.#page < picture?.pages);
  }

  #watchDrags() {
    // A browser opens the file itself unless the last dragenter or dragover was cancelled.
    for (const type of ["dragenter", "dragover"]) {
      addEventListener(type, (event) => {
        event.preventDefault();
        document.body.classList.add("dragging");
        clearTimeout(this.#leaving);
      });
    }
    // Moving on to another element is a dragleave too, but a dragover follows it.
    addEventListener("dragleave", () => {
      clearTimeout(this.#leaving);
      this.#leaving = setTimeout(() => document.body.classList.remove("dragging"), 400);
    });
    addEventListener("drop", (event) => {
      event.preventDefault();
      document.body.classList.remove("dragging");
      const data = event.dataTransfer;
      this.#take(data.files, data.getData("text/uri-list") || data.getData("text/plain"));
    });
  }

  #take(files, text) {
    if (files.length) this.#openFirst(files);
    else if (/^\s*(<\?xml|<svg)/.test(text)) this.#openFirst([new File([text], "Pasted SVG")]);
    else notify(ADDRESS.test(text) ? NO_ADDRESS : "That is not a picture. Copy the picture itself, or open its file.");
  }

  async #openFirst([file, ...others]) {
    const opened = file && (await this.#open(file.name, async () => withPages(await this.#inMemory(file))));
    const count = others.length + 1;
    if (opened && count > 1) notify(`One picture at a time: this is ${file.name}, the first of ${count}.`);
  }

  #turnTo(page) {
    const picture = this.#picture;
    if (!Number.isInteger(page) || page < 1 || page > picture.pages) return false;
    this.#page = page;
    this.#open(picture.name, async () => ({ ...picture, page }));
    return true;
  }

  /** Says whether the picture came onto the board. */
  async #open(name, find) {
    const turn = ++this.#turn;
    byId("file-name").textContent = `Reading ${name}…`;
    try {
      const picture = await decoded({ ...(await find()), name });
      if (turn !== this.#turn) return false;
      this.#onPicture(picture);
      return true;
    } catch (error) {
      if (turn !== this.#turn) return false;
      this.settle(this.#picture);
      notify(`${name} was not opened: ${error.message}.`);
      return false;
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

async function withPages(file) {
  const start = await file.slice(0, 1024).text();
  const isDocument = start.includes("%PDF-");
  const { pages = 1, first_plot } = isDocument || /^II[*+]|^MM\0[*+]/.test(start) ? await pagesOf(file) : {};
  return { file, pages, page: first_plot ?? 1, isDocument };
}
