// Publishing: through a form made from the topics, as raw JSON or XML, or from a file.

import { find, path, request } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { count, time } from "../../core/format.js";
import { pretty } from "../../core/json.js";
import { attributesOf, schema } from "../../core/schema.js";
import { actingFor, isAdministrator, me } from "../../core/session.js";
import { button, field, fileButton, form, group, select, switcher, textInput } from "../../ui/controls.js";
import { editor } from "../../ui/editor.js";
import { badge, card, columns, pageHead } from "../../ui/layout.js";
import { empty, faultLine } from "../../ui/states.js";
import { likelyTopics, topicPicker } from "../../ui/topic-picker.js";
import { openWhy } from "../../ui/why.js";
import { messageForm } from "./message-form.js";

const SHOWN_RECEIPTS = 8;

export default async function publishPage({ signal, query }) {
  const publisher = actingFor("publisher");
  const { patterns } = (await find(path`v1/publishers/${publisher}/patterns`, { signal, exact: true })) ?? { patterns: [] };
  const choices = [["", me.managed ? "Choose…" : "None"], ...patterns.map(({ id }) => [id, id])];
  const patternChoice = select(choices, { value: query.get("pattern") ?? "", required: me.managed, onchange: refit });
  const pattern = () => patterns.find(({ id }) => id === patternChoice.value);
  const topics = topicPicker(signal, query.has("pattern") ? [] : likelyTopics(), refit);
  const fields = messageForm(showDraft);
  const draft = h("pre", { tabIndex: 0 });
  const draftCard = card("As JSON", draft);
  const panes = {
    form: fields,
    json: editor("JSON", { language: "json", size: "tall", placeholder: '{"title": "Tide tables", "price": 12.50}' }),
    xml: editor("XML", { language: "xml", size: "tall", placeholder: "<book><title>Tide tables</title></book>" }),
  };
  const slot = h("div");
  const headers = h("textarea.code", { rows: 2, spellcheck: false, placeholder: "source: shop" });
  const keyBy = textInput({ placeholder: "id" });
  const fault = faultLine();
  const receipts = receiptList();
  let way = schema.topics.size ? "form" : "json";

  function refit() {
    fields.fit(attributesOf([...topics.topics(), ...(pattern()?.topics ?? [])]), pattern()?.defaults);
    showDraft();
  }

  function showDraft() {
    fill(draft, pretty(fields.value().body));
  }

  function open(other) {
    if (way === "form" && other === "json" && !panes.json.value() && draft.textContent !== "{}") panes.json.setValue(draft.textContent);
    way = other;
    draftCard.hidden = way !== "form";
    fill(slot, panes[way].element);
  }

  /** Takes a file, which goes as it is, or text. */
  async function publish(body, ownHeaders = {}) {
    const patternId = pattern() && (isAdministrator() ? `${publisher}/${pattern().id}` : pattern().id);
    receipts.add(await request("POST", "v1/messages", {
      body,
      query: { topic: topics.topics(), pattern: patternId, keyBy: keyBy.value.trim() || undefined },
      headers: requestHeaders(headers.value, ownHeaders),
    }));
  }

  function submit() {
    if (way === "form" && fields.isBlank() && !pattern()) throw new Error("There is nothing to publish yet.");
    if (way === "form") return publish(JSON.stringify(fields.value().body), fields.value().headers);
    return publish(panes[way].value()).catch(panes[way].show);
  }

  function publishFile(file) {
    fault.clear();
    return publish(file).catch(problem => fault.show(new Error(`${file.name}: ${problem.message}`)));
  }

  refit();
  open(way);
  const message = form({ submit: "Publish", action: submit, fault, extras: fileButton("Publish a file…", publishFile) },
    patterns.length > 0 && field(isAdministrator() ? `Pattern of publisher “${publisher}”` : "Pattern", patternChoice, "It adds topics, fills in values and checks the message."),
    topics.element,
    group("Message", h("div.stack", switcher("Way to write the message", { form: "Form", json: "JSON", xml: "XML" }, way, open), slot)),
    h("details", h("summary", "Key"), field("Key by", keyBy, "The path of the value that says what the message is about.")),
    h("details", h("summary", "Headers"), field("One name: value to a line", headers)));
  return [
    pageHead("Publish", "A message is on disk before you get the answer."),
    columns(h("div.card", message), [card("Published", receipts.element), draftCard]),
  ];
}

function receiptList() {
  const list = h("ul.receipts");
  const element = h("div", { role: "status" }, empty("Nothing yet", "What you publish here is listed with its matches."));
  return {
    element,
    add({ id, ids, matches }) {
      list.prepend(h("li.row",
        h("strong", id ? `Message #${id}` : count(ids.length, "message")),
        matches !== undefined && badge(count(matches, "match", "matches"), matches ? "good" : "plain"),
        h("span.row.end", h("small", time(Date.now())), id && isAdministrator() && button("Why?", () => openWhy({ messageId: id }), "quiet"))));
      list.children[SHOWN_RECEIPTS]?.remove();
      if (!list.isConnected) fill(element, list);
    },
  };
}

/** A header's value travels as UTF-8, which fetch takes only as one character for each byte. */
function requestHeaders(lines, own) {
  const typed = lines.split("\n").filter(line => line.trim()).map(line => {
    const [, name, value] = line.match(/^\s*([\w.-]+)\s*:(.*)$/) ?? [];
    if (!name) throw new Error(`The header “${line}” is not of the form name: value.`);
    return [name, value.trim()];
  });
  const asBytes = text => Array.from(new TextEncoder().encode(text), byte => String.fromCharCode(byte)).join("");
  return Object.fromEntries([...typed, ...Object.entries(own)].map(([name, value]) => [`Tamis-Header-${name}`, asBytes(value)]));
}
