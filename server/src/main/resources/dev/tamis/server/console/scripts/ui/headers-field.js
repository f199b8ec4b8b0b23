// The headers that go with the broker's requests. It never gives their values back, so they are kept or replaced whole.

import { h } from "../core/dom.js";
import { checkbox, field } from "./controls.js";

/** Takes the names of those that are set. The value is undefined if they are to stay. */
export function headersField(names = []) {
  const area = h("textarea.code", { rows: 2, spellcheck: false, autocomplete: "off", placeholder: "Authorization: Bearer …" });
  const entry = field("Headers", area, "One Name: value to a line. They are not shown again.");
  const keep = h("input", { checked: names.length > 0, onchange: () => (entry.hidden = keep.checked) });
  entry.hidden = keep.checked;
  return {
    element: [names.length > 0 && checkbox(`Keep the headers while the host stays: ${names.join(", ")}`, keep), entry],
    value: () => (keep.checked ? undefined : parse(area.value)),
  };
}

function parse(text) {
  const headers = new Map();
  for (const [index, line] of text.split("\n").entries()) {
    if (!line.trim()) continue;
    const [, name, value] = line.match(/^\s*([^:\s]+)\s*:(.*)/) ?? [];
    if (!name) throw new Error(`Line ${index + 1} of the headers is not Name: value.`);
    if (headers.has(name)) throw new Error(`The header ${name} is there twice.`);
    headers.set(name, value.trim());
  }
  return Object.fromEntries(headers);
}
