// Making a subscription, or with ?id= changing one.

import { find, get, path, request } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { go } from "../../core/routing.js";
import { actingFor } from "../../core/session.js";
import { OCCASIONS } from "../../core/subscription.js";
import { actingForButton } from "../../ui/acting-for.js";
import { checkbox, field, form, select, textInput } from "../../ui/controls.js";
import { columns, pageHead } from "../../ui/layout.js";
import { toast } from "../../ui/states.js";
import { likelyTopics, topicPicker } from "../../ui/topic-picker.js";
import { conditionField } from "./condition.js";
import { contextCard } from "./context.js";
import { deliveryChoice } from "./delivery-choice.js";
import { optionFields } from "./options.js";
import { preview } from "./preview.js";

export default async function subscribePage({ signal, query }) {
  const subscriber = query.get("subscriber") ?? actingFor("subscriber");
  const home = path`v1/subscribers/${subscriber}`;
  const routeOf = id => home + path`/subscriptions/${id}`;
  // The administrator may act for a subscriber that its first subscription will make.
  let account = await find(home, { signal });
  const stored = query.has("id") ? await get(routeOf(query.get("id")), { signal, exact: true }) : null;

  const topics = topicPicker(signal, stored ? (stored.topics ?? []) : likelyTopics(), () => {
    condition.refresh();
    changed();
  });
  const condition = conditionField(stored, topics.topics, changed);
  const options = optionFields(stored, changed);
  const name = textInput({ value: stored?.id, readOnly: Boolean(stored), maxLength: 200 });
  const on = select(Object.entries(OCCASIONS), { value: stored?.on ?? "match", onchange: changed });
  const prepare = async () => (account ??= await request("PUT", home));
  const delivery = await deliveryChoice(signal, home, stored?.delivery ?? "inbox", prepare);
  const replay = h("input");
  const draft = () => ({
    ...condition.value(),
    ...options.value(condition.language()),
    topics: topics.topics(),
    on: on.value === "match" ? undefined : on.value,
  });
  const trial = preview(signal, {
    subscription: () => (condition.text().trim() ? { ...draft(), subscriber: account?.name } : null),
    isScoped: Boolean(account?.scope),
    claims: condition.claims,
    clear: condition.clear,
  });

  function changed() {
    options.fit(condition.language());
    name.placeholder = suggestedName(condition.text(), topics.topics());
    trial.refresh();
  }

  async function freeName() {
    const isTaken = id => find(routeOf(id));
    if (name.value && (await isTaken(name.value))) throw new Error(`There is already a subscription named “${name.value}”.`);
    let id = name.value || name.placeholder;
    for (let suffix = 2; !name.value && (await isTaken(id)); suffix++) id = `${name.placeholder}-${suffix}`;
    return id;
  }

  async function save() {
    const id = stored?.id ?? (await freeName());
    const json = { ...draft(), delivery: delivery.value() };
    if (new Date(json.expires) <= Date.now()) throw new Error("The time at which it expires has passed.");
    await request("PUT", routeOf(id), { json, query: { since: replay.checked ? await trial.earliestMatch() : null } });
    toast(`“${id}” is saved, and matches from now on.`);
    if (stored) go("subscriptions");
    else go("notifications", { mode: ["inbox", "email"].includes(json.delivery) ? json.delivery : "webhook" });
  }

  const context = await contextCard(signal, subscriber, {
    prepare,
    onSaved: () => trial.refresh(0),
  });
  const subscription = form(
    { submit: stored ? "Save" : "Subscribe", action: () => save().catch(problem => condition.claims(problem) || Promise.reject(problem)) },
    topics.element,
    condition.element,
    field("Notify", on, "Messages with the same key are about the same thing. A filter reads the one before as previous(path)."),
    h("div.fields", field("Name", name), delivery.element),
    options.element,
    checkbox("Also deliver what the preview found", replay));
  changed();
  return [
    stored
      ? pageHead("Edit subscription", `Saving replaces “${stored.id}” of ${subscriber} in one step.`)
      : pageHead("Subscribe", "Describe the messages that you want. The preview follows as you go.", actingForButton("subscriber")),
    columns(h("div.card", subscription), [trial.element, context]),
  ];
}

/** Names a condition after its constants, as in "ebay-prints-20". */
function suggestedName(condition, topics) {
  const constants = [...condition.matchAll(/'([^']+)'|"([^"]+)"(?!\s*:)|\b(\d+)/g)].map(([, single, double, digits]) => single ?? double ?? digits);
  const words = (constants.length ? constants.map(constant => constant.split("/").at(-1)) : topics).join(" ").toLowerCase().match(/[\p{L}\d]+/gu);
  return words ? [...words.slice(0, 4).join("-")].slice(0, 40).join("") : "mine";
}
