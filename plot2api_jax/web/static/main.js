// Connects the board, the server and the answer.

import { AnswerView, languageName } from "./answer.js";
import { Board } from "./board.js";
import { byId, segment } from "./element.js";
import { Follower } from "./follower.js";
import { Intake } from "./intake.js";
import { getJson } from "./server.js";
import { BLANK, sameView } from "./sheet.js";

const settings = await getJson("api/settings").catch((error) => {
  byId("notice").textContent = `The page cannot start: ${error.message}`;
  throw error;
});
const languages = settings.languages.map(({ id }) => id);
let language = languages[0];

const view = new AnswerView(settings.languages, () => (view.lacksHeat ? ask(true) : refresh()));
const follower = new Follower(languages, (shown) => {
  view.show(shown);
  refresh();
});
const intake = new Intake({ maxBytes: settings.max_bytes, onPicture: (picture) => board.put({ ...BLANK, picture }) });
const board = new Board({
  onBegin: () => follower.hold(),
  onChange: (sheet) => {
    intake.settle(sheet.picture);
    ask(view.lacksHeat);
  },
});

function ask(occlude) {
  follower.follow({ sheet: board.sheet, language, occlude });
  refresh();
}

function refresh() {
  byId("results").setAttribute("aria-busy", follower.busy);
  board.mark(view.shown.sheet && sameView(view.shown.sheet, board.sheet) ? view.marks : {});
}

function choice(id) {
  return segment("language", id, languageName(id), id === language, () => {
    language = id;
    ask(false);
  });
}

if (languages.length > 1) byId("languages").append(...languages.toSorted().map(choice));
document.body.dataset.ready = "";
