// The groups of workers, or with ?name= one of them.

import { path } from "../core/api.js";
import { h } from "../core/dom.js";
import { address } from "../core/routing.js";
import { button } from "../ui/controls.js";
import { pageHead } from "../ui/layout.js";
import { empty } from "../ui/states.js";
import { detailPage } from "./delivery/detail.js";
import { openEditor } from "./delivery/editor.js";
import { deliveryList } from "./delivery/list.js";

const kind = { noun: "group", routeOf: name => path`v1/groups/${name}` };

export default function groupsPage({ signal, query }) {
  if (query.has("name")) return detailPage(signal, { ...kind, name: query.get("name"), lead: "A group.", list: address("groups") });
  const list = deliveryList(signal, {
    route: "v1/groups",
    key: "groups",
    addressOf: name => address("groups", { name }),
    none: () => empty("No groups yet", "A group has one job for each message that its subscribers get, and workers share them."),
  });
  return [
    pageHead("Groups", "The matches of many subscribers, for your backend.", button("New group", () => openEditor({ ...kind, onSaved: list.refresh }), "primary")),
    h("div.card", list.element),
  ];
}
