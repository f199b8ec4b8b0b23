// A publisher's publication patterns.

import { find, path, request } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { shortened } from "../../core/format.js";
import { parseObject, pretty } from "../../core/json.js";
import { address, reopen } from "../../core/routing.js";
import { actingFor, me } from "../../core/session.js";
import { actingForButton } from "../../ui/acting-for.js";
import { button, field, form, group, textInput } from "../../ui/controls.js";
import { confirmDialog, openDialog } from "../../ui/dialogs.js";
import { editor } from "../../ui/editor.js";
import { badge, pageHead, table } from "../../ui/layout.js";
import { empty } from "../../ui/states.js";
import { topicPicker } from "../../ui/topic-picker.js";

export default async function patternsPage({ signal }) {
  const home = path`v1/publishers/${actingFor("publisher")}`;
  const found = await find(`${home}/patterns`, { signal, exact: true });
  const patterns = found?.patterns ?? [];
  const routeOf = id => home + path`/patterns/${id}`;

  async function save(id, json, isNew) {
    if (isNew && patterns.some(pattern => pattern.id === id)) throw new Error(`There is already a pattern named “${id}”.`);
    // The administrator may act for a publisher that its first pattern makes.
    if (!found) await request("PUT", home);
    await request("PUT", routeOf(id), { json });
    reopen();
  }

  const remove = ({ id }) =>
    confirmDialog(`Delete “${id}”?`, "Requests that name it will be refused.", "Delete", () => request("DELETE", routeOf(id)).then(reopen));
  const actions = pattern => [
    h("a.button.quiet", { href: address("publish", { pattern: pattern.id }) }, "Use"),
    !me.managed && [button("Edit", () => edit(pattern, save), "quiet"), button("Delete", () => remove(pattern), "quiet")],
  ];
  const code = text => (text ? h("code", shortened(text, 200)) : "–");
  return [
    pageHead("Patterns", "What a publisher's messages of one sort share.",
      actingForButton("publisher"), !me.managed && button("New pattern", () => edit(null, save), "primary")),
    h("div.card", patterns.length
      ? table([
        { title: "Name", cell: ({ id }) => h("strong", id) },
        { title: "Topics", cell: ({ topics = [] }) => h("span.labels", topics.map(topic => badge(topic, "topic"))) },
        { title: "Defaults", kind: "roomy", cell: ({ defaults }) => code(JSON.stringify(defaults)) },
        { title: "Requires", kind: "roomy", cell: ({ require }) => code(require) },
        { title: "Actions", kind: "actions", cell: actions },
      ], patterns)
      : empty("No patterns yet", "A pattern adds topics to a message, fills in its missing values, and refuses it if it fails a filter.")),
  ];
}

function edit(pattern, save) {
  openDialog(pattern ? "Edit pattern" : "New pattern", ({ signal }) => {
    const name = textInput({ value: pattern?.id, readOnly: Boolean(pattern), required: true, maxLength: 200 });
    const topics = topicPicker(signal, pattern?.topics ?? []);
    const defaults = editor("Defaults", { language: "json", value: pretty(pattern?.defaults), placeholder: '{"state": "used"}' });
    const required = editor("Required filter", { language: "filter", value: pattern?.require, placeholder: "price < 10" });
    const keyBy = textInput({ value: pattern?.keyBy, placeholder: "id" });

    async function submit() {
      try {
        await save(name.value, {
          topics: topics.topics(),
          defaults: defaults.value().trim() ? parseObject(defaults.value()) : undefined,
          require: required.value().trim() ? required.value() : undefined,
          keyBy: keyBy.value.trim() || undefined,
        }, !pattern);
      } catch (problem) {
        if (problem instanceof SyntaxError) defaults.show(problem);
        else if (problem.message.includes("invalid filter")) required.show(problem);
        else throw problem;
      }
    }

    return form({ submit: "Save", action: submit },
      field("Name", name), topics.element, group("Defaults", defaults.element), group("Required filter", required.element),
      field("Key by", keyBy, "The path of the value that says what a message is about."));
  }, "wide");
}
