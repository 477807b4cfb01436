// Lays out openapi.json for reading.

const { element } = ToneView;
const api = await (await fetch("openapi.json")).json();

/** Paragraphs, with `code` set as code. */
function prose(text = "") {
  const spans = (part) => part.split("`").map((span, place) => (place % 2 ? element("code", "", span) : span));
  return text.split("\n\n").map((part) => element("p", "", ...spans(part)));
}

function fields({ requestBody }) {
  const [type, { schema }] = Object.entries(requestBody.content)[0];
  const { properties, required = [] } = api.components.schemas[schema.$ref?.split("/").pop()] ?? schema;
  const rows = Object.entries(properties).flatMap(([name, field]) => {
    const choices = (field.enum ?? field.items?.enum)?.join(", ");
    const notes = [required.includes(name) && "Required.", choices && `One of ${choices}.`, field.description];
    return [element("dt", "", element("code", "", name)), element("dd", "", notes.filter(Boolean).join(" "))];
  });
  return [element("p", "note", type), element("dl", "", ...rows)];
}

const cards = Object.entries(api.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => [
    element("h2", "", element("code", "", `${method.toUpperCase()} ${path}`)),
    ...prose(`${operation.summary}. ${operation.description ?? ""}`),
    ...(operation.requestBody ? fields(operation) : []),
  ]),
);
for (const parts of [prose(api.info.description), ...cards]) {
  document.querySelector("main").append(element("section", "card", ...parts));
}
