// The table of a subscriber's deliveries, or of the groups.

import { get } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { number } from "../../core/format.js";
import { deliveryBadge, destinationOf } from "../../ui/delivery-state.js";
import { table } from "../../ui/layout.js";
import { live } from "../../ui/states.js";

const MILLISECONDS = 2000;

/** Options: route, whose answer has them under key; addressOf(name), for the page of one; none(). */
export function deliveryList(signal, { route, key, addressOf, none }) {
  const title = ({ id, name = id, subscribers, ...status }) => [
    h("a", { href: addressOf(name) }, h("strong", name)),
    h("small.line", subscribers && `For ${subscribers} · `, destinationOf(status)),
  ];
  return live(signal, MILLISECONDS, () => get(route, { signal }), ({ [key]: all }) => all.length
    ? table([
      { title: "Name", kind: "roomy", cell: title },
      { title: "State", cell: deliveryBadge },
      { title: "Backlog", kind: "figure", cell: ({ backlog }) => number(backlog) },
    ], all)
    : none());
}
