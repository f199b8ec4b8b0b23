// A message or a notification, as a card.

import { fill, h } from "../core/dom.js";
import { count, shortened, time } from "../core/format.js";
import { isStructure, leaves, pretty } from "../core/json.js";
import { badge } from "./layout.js";

const SHOWN_VALUES = 8;
const SHOWN_CHARACTERS = 300;
const SOURCE_CHARACTERS = 100_000;

/** Options: labels, to follow the topics; action, at the end of the first line. */
export function messageCard(message, { labels, action } = {}) {
  const results = Object.entries(message.results ?? {});
  const source = h("div");
  const sourceButton = h("button.quiet", { type: "button", "aria-expanded": false, onclick: toggleSource }, "Source");

  function toggleSource() {
    const opens = !source.hasChildNodes();
    sourceButton.setAttribute("aria-expanded", opens);
    fill(source, opens && h("pre", { tabIndex: 0 }, shortened(sourceOf(message), SOURCE_CHARACTERS)));
  }

  return h("article.message",
    h("header",
      h("time", { dateTime: message.publishedAt }, time(message.publishedAt)),
      h("small", `#${message.messageId ?? message.id}`),
      message.topics.map(topic => badge(topic, "topic")),
      "key" in message && badge(`key ${shortened(message.key, 40)}`),
      message.replayed && badge("replayed"),
      message.origin && badge("over a link"),
      labels,
      h("span.end", sourceButton, action)),
    "body" in message && content(message.body),
    message.previous && h("div.result", h("p.eyebrow", "Previous message"), content(message.previous.body)),
    results.map(([id, result]) => h("div.result", h("p.eyebrow", `Result of ${id}`), Array.isArray(result) ? result.map(content) : content(result))),
    source);
}

function content(value) {
  if (!isStructure(value)) return h("pre.excerpt", shortened(String(value).trim(), 2 * SHOWN_CHARACTERS));
  const values = [...leaves(value)];
  return [
    h("dl.values", values.slice(0, SHOWN_VALUES).map(([path, text]) =>
      h("div", { className: widthOf(text) }, h("dt", shortened(path, 60)), h("dd", shortened(text, SHOWN_CHARACTERS))))),
    values.length > SHOWN_VALUES && h("small", `${count(values.length - SHOWN_VALUES, "more value")} in the source`),
  ];
}

function widthOf({ length }) {
  return length > 80 ? "prose" : length > 11 ? "long" : null;
}

function sourceOf({ headers, body, results = {} }) {
  const headerLines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  return [headerLines.join("\n"), typeof body === "string" ? body : pretty(body), Object.keys(results).length && pretty(results)]
    .filter(Boolean)
    .join("\n\n");
}
