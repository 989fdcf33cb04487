// The OpenAPI document as a page, with a form to try each GET.

import { address, get } from "../api.js";
import { fill, h } from "../dom.js";
import { section, table, tag } from "../parts.js";

const nameOf = (schema) => schema.$ref.split("/").at(-1);
const prose = (text = "") => text.split("`").map((piece, place) => (place % 2 ? h("code", piece) : piece));

function typeOf(schema, schemas) {
  const each = (parts, between) => parts.map((part) => typeOf(part, schemas)).join(between);
  if (schema.$ref) return schemas[nameOf(schema)].title;
  if (schema.anyOf) return each(schema.anyOf, " | ");
  if (schema.enum) return schema.enum.join(" | ");
  if (schema.prefixItems) return `(${each(schema.prefixItems, ", ")})`;
  return schema.items ? `[${typeOf(schema.items, schemas)}]` : schema.type;
}

function operation(path, method, { description, parameters = [], requestBody, responses }, schemas) {
  const body = (part) => h("code", typeOf(part.content["application/json"].schema, schemas));
  const output = h("pre");
  async function onsubmit(event) {
    event.preventDefault();
    const url = address(path, Object.fromEntries(new FormData(event.target)));
    const response = await fetch(url);
    fill(output, `GET ${url}\n${response.status}\n${JSON.stringify(await response.json(), null, 2)}`);
  }
  const rows = parameters.map(({ name, required, schema }) => [
    h("code", name),
    h("input", { name, required, "aria-label": name, placeholder: schema.default?.toString() }),
    [h("code", typeOf(schema, schemas)), " ", prose(schema.description)],
  ]);
  const form = h(
    "form",
    { onsubmit },
    rows.length > 0 && table(["Parameter", "Value", ""], rows),
    h("button", "Send"),
    output,
  );
  return h(
    "details",
    h(
      "summary",
      tag(method.toUpperCase(), method === "get" ? "added" : "doubtful"),
      h("code", path),
      prose(description),
    ),
    h("p", requestBody && ["Takes ", body(requestBody), ". "], "Gives ", body(responses[200]), "."),
    method === "get" && form,
  );
}

function shape({ title, properties, required = [] }, schemas) {
  const rows = Object.entries(properties).map(([name, field]) => [
    h("code", name, !required.includes(name) && "?"),
    h("code", typeOf(field, schemas)),
    prose(field.description),
  ]);
  return h("details", h("summary", h("code", title)), table(["Field", "Type", ""], rows));
}

export default async function docs() {
  const {
    info,
    paths,
    components: { schemas },
  } = await get("openapi.json");
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, each]) => operation(path, method, each, schemas)),
  );
  const element = h(
    "div.page",
    h("h1", `${info.title} API ${info.version}`),
    h("p", info.summary, " ", h("a", { href: "/api/openapi.json", target: "_blank" }, "OpenAPI document")),
    section("Routes", "", routes),
    section(
      "Types",
      "",
      Object.values(schemas).map((schema) => shape(schema, schemas)),
    ),
  );
  return { title: "API", element };
}
