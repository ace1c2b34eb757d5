// Lays out the server's OpenAPI description.

import { element } from "./element.js";
import { getJson } from "./server.js";

function typeOf(schema) {
  if (schema.$ref) return schema.$ref.split("/").at(-1);
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" or ");
  if (schema.prefixItems) return `[${schema.prefixItems.map(typeOf).join(", ")}]`;
  if (schema.items) return `list of ${typeOf(schema.items)}`;
  if (schema.additionalProperties) return `map of ${typeOf(schema.additionalProperties)}`;
  return schema.type;
}

/** Rows are [name, type, description]. */
function table(title, rows) {
  const cells = rows.flatMap(([name, type, text]) => [
    element("dt", {}, name),
    element("dd", {}, element("i", {}, type), " ", text),
  ]);
  return rows.length ? [title && element("h3", {}, title), element("dl", {}, ...cells)] : [];
}

function field(name, schema) {
  return [name, typeOf(schema) + ("default" in schema ? `, default ${schema.default}` : ""), schema.description];
}

function response([status, { content, description }]) {
  const [[media, { schema }]] = Object.entries(content);
  return [status, schema?.$ref ? typeOf(schema) : media, description];
}

const card = (title, ...children) => element("section", { class: "card" }, element("h2", {}, title), ...children);

function operation(path, method, { description, requestBody, parameters = [], responses }) {
  const command = `curl ${requestBody ? "--data-binary @plot.png " : ""}${new URL(`.${path}`, location)}`;
  return card(
    `${method.toUpperCase()} ${path}`,
    element("p", {}, description),
    element("pre", { tabindex: 0 }, element("code", {}, command)),
    ...table("Body", requestBody ? [["file", "bytes", requestBody.description]] : []),
    ...table("Query", parameters.map(({ name, schema }) => field(name, schema))),
    ...table("Responses", Object.entries(responses).map(response)),
  );
}

const { paths, components } = await getJson("openapi.json");
const main = document.querySelector("main");
for (const [path, methods] of Object.entries(paths)) {
  for (const [method, details] of Object.entries(methods)) main.append(operation(path, method, details));
}
for (const [name, { properties }] of Object.entries(components.schemas)) {
  main.append(card(name, ...table(null, Object.entries(properties).map((property) => field(...property)))));
}
document.body.dataset.ready = "";
