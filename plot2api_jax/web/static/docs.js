// Lays out the server's OpenAPI description.

import { element } from "./element.js";
import { getJson } from "./server.js";

function typeOf(schema) {
  if (schema.$ref) return schema.$ref.split("/").at(-1);
  if (schema.enum) return schema.enum.join(" | ");
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" or ");
  if (schema.prefixItems) return `[${schema.prefixItems.map(typeOf).join(", ")}]`;
  if (schema.items) return `list of ${typeOf(schema.items)}`;
  if (schema.additionalProperties) return `map of ${typeOf(schema.additionalProperties)}`;
  if (schema.type === "boolean") return "true | false";
  const end = (word, value) => (Math.abs(value) < 1e10 ? ` ${word} ${value}` : "");
  return (schema.const ?? schema.type) + end("from", schema.minimum) + end("up to", schema.maximum);
}

/** Rows are [name, type, description]. */
function table(title, rows) {
  const cells = rows.flatMap(([name, type, text]) => [
    element("dt", {}, name),
    element("dd", {}, element("i", {}, type), " ", text),
  ]);
  return rows.length ? [title && element("h3", {}, title), element("dl", {}, ...cells)] : [];
}

function field(name, schema, description = schema.description) {
  const isShown = (value) => value !== undefined && value !== "" && typeof value !== "object";
  const [usual, sample] = [schema.default, schema.examples?.flat()[0]];
  const notes = [isShown(usual) && `default ${usual}`, isShown(sample) && `such as ${sample}`];
  return [name, [typeOf(schema), ...notes].filter(Boolean).join(", "), description];
}

function response([status, { content, description }]) {
  const [[media, { schema }]] = Object.entries(content);
  return [status, schema?.$ref ? typeOf(schema) : media, description];
}

const card = (title, ...children) => element("section", { class: "card" }, element("h2", {}, title), ...children);
const block = (text) => element("pre", { tabindex: 0 }, element("code", {}, text));

function command(path, { requestBody, parameters = [], responses }) {
  const address = new URL(`.${path}`, location);
  for (const { name, example } of parameters) if (example !== undefined) address.searchParams.set(name, example);
  const sample = requestBody?.content["application/json"]?.example;
  const body = sample ? `--json '${JSON.stringify(sample)}'` : "--data-binary @plot.png";
  const output = "image/jpeg" in responses[200].content && "-o picture.jpg";
  return ["curl", requestBody && body, output, `'${address}'`].filter(Boolean).join(" ");
}

function operation(path, method, details) {
  const { description, requestBody, parameters = [], responses } = details;
  const answer = responses[200].content["application/json"]?.example;
  return card(
    `${method.toUpperCase()} ${path}`,
    element("p", {}, description),
    block(command(path, details)),
    ...table("Body", requestBody ? [["body", Object.keys(requestBody.content)[0], requestBody.description]] : []),
    ...table("Query", parameters.map(({ name, schema, description }) => field(name, schema, description))),
    ...table("Responses", Object.entries(responses).map(response)),
    ...(answer ? [element("h3", {}, "The answer for a sketch of bars"), block(JSON.stringify(answer, null, 2))] : []),
  );
}

const { paths, components } = await getJson("openapi.json");
const main = document.querySelector("main");
for (const [path, methods] of Object.entries(paths)) {
  for (const [method, details] of Object.entries(methods)) main.append(operation(path, method, details));
}
for (const [name, { properties = {} }] of Object.entries(components.schemas)) {
  main.append(card(name, ...table(null, Object.entries(properties).map((property) => field(...property)))));
}
document.body.dataset.ready = "";
