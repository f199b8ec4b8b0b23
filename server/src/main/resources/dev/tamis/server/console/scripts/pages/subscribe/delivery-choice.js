// Where a subscription's notifications go. A new delivery is made in a dialog, so the form keeps what was typed.

import { find, path } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { button, field } from "../../ui/controls.js";
import { destinationOf } from "../../ui/delivery-state.js";
import { openEditor } from "../delivery/editor.js";

/** Calls prepare() before it makes a delivery, as the subscriber may not exist yet. */
export async function deliveryChoice(signal, home, current, prepare) {
  const choice = h("select");

  async function offer(chosen) {
    const { deliveries = [] } = (await find(`${home}/deliveries`, { signal })) ?? {};
    const labels = new Map([["inbox", "Inbox"], ...deliveries.map(delivery => [delivery.id, `${delivery.id}: ${destinationOf(delivery)}`])]);
    if (!labels.has(chosen)) labels.set(chosen, chosen);
    fill(choice, [...labels].map(([value, label]) => h("option", { value }, label))).value = chosen;
  }

  async function make() {
    await prepare();
    openEditor({ noun: "delivery", routeOf: id => home + path`/deliveries/${id}`, onSaved: offer });
  }

  await offer(current);
  return { element: field("Delivery", choice, button("New delivery…", make, "link")), value: () => choice.value };
}
