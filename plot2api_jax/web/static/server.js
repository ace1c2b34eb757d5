// The calls to the server. A failure is an Error whose message is fit to show.

async function call(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("the server does not answer; is plot2api serve still running?");
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  throw new Error(body.error ?? `the server failed (${response.status}); try again`);
}

const post = (path, file, query, signal) =>
  call(`${path}?${new URLSearchParams(query)}`, { method: "POST", body: file, signal });

export const getJson = async (address) => (await call(address)).json();

export const getFile = async (address) => (await call(address)).blob();

export const recommend = async (file, query, signal) => (await post("api/recommend", file, query, signal)).json();

/** The server decodes every file, so that the page shows just what the model reads, HEIC and PDF included. */
export const decode = async (file, page) => createImageBitmap(await (await post("api/picture", file, { page })).blob());
