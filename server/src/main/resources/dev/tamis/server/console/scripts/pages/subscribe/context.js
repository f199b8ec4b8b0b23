// The subscriber's context: the values that its conditions read as $name.

import { find, path, request } from "../../core/api.js";
import { mergePatch, parseObject, pretty } from "../../core/json.js";
import { form } from "../../ui/controls.js";
import { editor } from "../../ui/editor.js";
import { card } from "../../ui/layout.js";
import { toast } from "../../ui/states.js";

/** Options: prepare(), which makes a subscriber that is missing; onSaved(). */
export async function contextCard(signal, subscriber, { prepare, onSaved }) {
  const route = path`v1/subscribers/${subscriber}/context`;
  let loaded = (await find(route, { signal, exact: true })) ?? {};
  const value = Object.keys(loaded).length ? pretty(loaded) : "";
  const code = editor("Context", { language: "json", value, placeholder: '{"budget": 50, "artists": ["Picasso", "Miró"]}' });

  // Only what was edited is sent, so values that a program has updated meanwhile stay.
  async function save() {
    const edited = parseObject(code.value().trim() ? code.value() : "{}");
    await prepare();
    await request("PATCH", route, { json: mergePatch(loaded, edited) });
    loaded = edited;
    toast("The context is saved.");
    onSaved();
  }

  return card({ title: "Context", note: "Values that every condition can read, as in price < $budget. A change holds at once." },
    form({ submit: "Save context", action: () => save().catch(code.show) }, code.element));
}
