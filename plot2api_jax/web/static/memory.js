// Keeps the work in sessionStorage, which a reload and Back leave alone and no other tab sees.

import { Edits } from "./edits.js";
import { notify } from "./notice.js";
import { fromBase64 } from "./server.js";

const WORK = "plot2api.work";
const PICTURE = "plot2api.picture";
// Browsers hold about five million characters. A larger file is kept as the one page that is on the board.
const MOST_BYTES = 3_000_000;

const asText = (blob) =>
  new Promise((resolve) => {
    const reader = Object.assign(new FileReader(), { onloadend: () => resolve(reader.result.split(",")[1]) });
    reader.readAsDataURL(blob);
  });

/** Readies a picture to be saved at once, even as the tab reloads. `shown` is its page as the server drew it. */
export async function keepable(picture, shown) {
  if (picture.file.size <= MOST_BYTES) return { ...picture, kept: picture.kept ?? (await asText(picture.file)) };
  return { ...picture, kept: await asText(shown), isKeptAsShown: true };
}

let last = {};

export function save({ picture, strokes, crop, edits }, choices) {
  const about = picture && { name: picture.name, ...(picture.isKeptAsShown ? { pages: 1, page: 1 } : pageOf(picture)) };
  const work = JSON.stringify({ picture: about, strokes, crop, edits, choices });
  if (work === last.work && picture?.kept === last.kept) return;
  const isNewFile = picture?.kept !== last.kept || last.failed;
  last = { work, kept: picture?.kept };
  try {
    if (isNewFile) {
      sessionStorage.removeItem(WORK); // so that it never describes another file
      sessionStorage.setItem(PICTURE, picture?.kept ?? "");
    }
    sessionStorage.setItem(WORK, work);
  } catch {
    last.failed = true;
    if (picture || strokes.length) notify("This browser cannot keep your work, so a reload would lose it.");
  }
}

const pageOf = ({ page, pages, isDocument }) => ({ page, pages, isDocument });

/** What `save` was last given, with a picture that is still to be decoded; or null. */
export function load() {
  try {
    const work = JSON.parse(sessionStorage.getItem(WORK));
    const kept = sessionStorage.getItem(PICTURE);
    const picture = work.picture && { ...work.picture, kept, file: new Blob([fromBase64(kept)]) };
    return { ...work, picture, edits: new Edits(work.edits) };
  } catch {
    return null;
  }
}
