// Finding, editing and deleting subscriptions: one's own, or for the administrator everybody's.

import { get, path, request } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, shortened, time } from "../core/format.js";
import { address } from "../core/routing.js";
import { actingFor, isAdministrator, me } from "../core/session.js";
import { conditionOf, languageOf, LANGUAGES } from "../core/subscription.js";
import { actingForButton } from "../ui/acting-for.js";
import { button, switcher } from "../ui/controls.js";
import { confirmDialog } from "../ui/dialogs.js";
import { badge, pageHead, table } from "../ui/layout.js";
import { pagedList } from "../ui/paged-list.js";
import { empty, toast } from "../ui/states.js";
import { openWhy } from "../ui/why.js";

export default function subscriptionsPage({ signal }) {
  let whose = isAdministrator() && !me.demo ? "all" : "own";
  const subscribeLink = kind => h(`a.button.${kind}`, { href: address("subscribe") }, "New subscription");

  const remove = ({ subscriber, id }) =>
    confirmDialog(`Delete “${id}”?`, "It stops matching at once. Its notifications stay.", "Delete", async () => {
      await request("DELETE", path`v1/subscribers/${subscriber}/subscriptions/${id}`);
      toast(`“${id}” is deleted.`);
      list.reload();
    });

  async function setPaused({ subscriber, id }, paused) {
    // The row may be old, so what goes back is the subscription as it is stored.
    const route = path`v1/subscribers/${subscriber}/subscriptions/${id}`;
    await request("PUT", route, { json: { ...(await get(route, { exact: true })), paused } });
    await list.reload();
  }

  const actions = ({ subscriber, id, paused, delivery }) => [
    delivery !== "soap" && button(paused ? "Resume" : "Pause", () => setPaused({ subscriber, id }, !paused), "quiet"),
    button("Why?", () => openWhy({ subscriber, subscription: id }), "quiet"),
    h("a.button.quiet", { href: address("subscribe", { subscriber, id }) }, "Edit"),
    button("Delete", () => remove({ subscriber, id }), "quiet"),
  ];

  const list = pagedList(signal, {
    route: "console/subscriptions",
    query: () => ({ subscriber: whose === "own" ? actingFor("subscriber") : null }),
    search: "Search names and conditions",
    tools: isAdministrator() && switcher("Whose", { all: "Everybody's", own: `Only ${actingFor("subscriber")}` }, whose, other => {
      whose = other;
      list.restart();
    }),
    none: () => empty("No subscriptions yet", "A subscription is a condition that stands until you delete it.", subscribeLink("plain")),
    draw: subscriptions => table([
      { title: "Name", cell: ({ id, subscriber }) => [h("strong", id), whose === "all" && h("small.line", subscriber)] },
      { title: "Condition", kind: "wide", cell: condition },
      { title: "Delivery", cell: deliveryLink },
      { title: "Actions", kind: "actions", cell: actions },
    ], subscriptions),
  });
  return [
    pageHead("Subscriptions", "The conditions that stand.", actingForButton("subscriber"), subscribeLink("primary")),
    h("div.card", list.element),
  ];
}

function deliveryLink({ subscriber, delivery = "inbox" }) {
  return delivery === "inbox" || delivery === "soap" ? delivery : h("a", { href: address("delivery", { subscriber, id: delivery }) }, delivery);
}

function condition(subscription) {
  const { topics = [], on, expires, paused, status } = subscription;
  const language = languageOf(subscription);
  return [
    h("span.labels",
      topics.map(topic => badge(topic, "topic")),
      language !== "filter" && badge(LANGUAGES[language]),
      paused && badge("paused", "warn"),
      on && badge(`on ${on}`),
      expires && badge(`until ${time(expires)}`),
      status && badge(status.suspended ? "suspended" : count(status.failures, "failure"), status.suspended ? "bad" : "warn")),
    h("code", shortened(conditionOf(subscription), 400)),
    status && h("small.line", status.lastCause),
  ];
}
