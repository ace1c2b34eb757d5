// The calls to the server. A refusal is an Error whose message is fit to show. If the server is away, a call waits.

const RETRY_MS = 700;
// A call that takes this long is slow, or the server is suspended. A second, trivial call tells which.
const DOUBT_MS = 1500;
const PING_MS = 2000;

const pause = (ms) => new Promise((go) => setTimeout(go, ms));

/** Sends a "change" event when `away` changes. */
export const connection = Object.assign(new EventTarget(), { away: false });

function setAway(away) {
  if (connection.away === away) return;
  connection.away = away;
  connection.dispatchEvent(new Event("change"));
}

/** Pings until the server answers, unless that is already going on. */
let pinging = null;
const untilBack = () =>
  (pinging ??= (async () => {
    while (!(await fetch("api/ping", { signal: AbortSignal.timeout(PING_MS) }).then(({ ok }) => ok, () => false))) {
      setAway(true);
      await pause(RETRY_MS);
    }
    setAway(false);
    pinging = null;
  })());

async function call(address, options = {}) {
  for (let failures = 0; failures < 4; failures++) {
    const doubt = setInterval(untilBack, DOUBT_MS);
    let response, body;
    try {
      response = await fetch(address, options);
      body = await response.blob();
    } catch {
      options.signal?.throwIfAborted();
    } finally {
      clearInterval(doubt);
    }
    if (body && response.ok) return body;
    if (body && response.status < 502) {
      const { error } = await json(body).catch(() => ({}));
      throw new Error(error ?? `the server failed (${response.status}); try again`);
    }
    await pause(failures * RETRY_MS);
    await untilBack();
  }
  throw new Error("the server keeps breaking off this request");
}

const json = async (blob) => JSON.parse(await blob.text());

/** Values that are null or undefined are left out, and a list repeats its name. */
function withQuery(path, query) {
  const pairs = Object.entries(query).flatMap(([name, value]) => [value ?? []].flat().map((item) => [name, item]));
  return pairs.length ? `${path}?${new URLSearchParams(pairs)}` : path;
}

const post = (path, body, query, signal) => call(withQuery(path, query), { method: "POST", body, signal });

export const getFile = (address) => call(address);

export const getJson = async (path, query = {}, signal) => json(await call(withQuery(path, query), { signal }));

export const recommend = async (file, query, signal) => json(await post("api/recommend", file, query, signal));

export const pagesOf = async (file) => json(await post("api/pages", file, {}));

/** The server decodes every file, so that the page shows just what the model reads, HEIC and PDF included. */
export const decode = (file, query, signal) => post("api/picture", file, query, signal);

export async function drawChart(request, signal) {
  const body = new Blob([JSON.stringify(request)], { type: "application/json" });
  const chart = await json(await post("api/chart", body, {}, signal));
  const png = chart.png && new Blob([fromBase64(chart.png)], { type: "image/png" });
  return { ...chart, png, bitmap: png && (await createImageBitmap(png)) };
}

export function fromBase64(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = letters.charCodeAt(index);
  return bytes;
}
