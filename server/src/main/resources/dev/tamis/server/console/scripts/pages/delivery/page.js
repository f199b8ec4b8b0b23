// A subscriber's addresses, how delivery to them stands, and its quotas.

import { find, get, path, request } from "../core/api.js";
import { h } from "../core/dom.js";
import { number, time } from "../core/format.js";
import { reopen } from "../core/routing.js";
import { actingFor } from "../core/session.js";
import { actingForButton } from "../ui/acting-for.js";
import { button, field, form, select, textInput } from "../ui/controls.js";
import { deliveryBadge } from "../ui/delivery-state.js";
import { secretDialog } from "../ui/dialogs.js";
import { badge, card, columns, meter, pageHead, table } from "../ui/layout.js";
import { empty, live, toast } from "../ui/states.js";

const REFRESH_MILLISECONDS = 2000;
const SHOWN_ATTEMPTS = 4;

export default async function deliveryPage({ signal }) {
  const subscriber = actingFor("subscriber");
  const home = path`v1/subscribers/${subscriber}`;
  const account = await find(home, { signal });
  const head = pageHead("Delivery", "Where notifications go, besides the inbox.", actingForButton("subscriber"));
  if (!account) {
    const make = button(`Make “${subscriber}”`, () => request("PUT", home).then(reopen));
    return [head, h("div.card", empty("No such subscriber yet", "Make it, or choose another above.", make))];
  }

  const outlet = (mode, title, note, changes, ...fields) => {
    const standing = standingOf(signal, `${home}/deliveries/${mode}`);
    async function save() {
      const { webhookSecret } = await request("PUT", home, { json: changes() });
      if (webhookSecret) secretDialog("The webhook is set", "The secret that signs its requests", webhookSecret);
      else toast("The address is saved.");
      await standing.refresh();
    }
    return card({ title, note }, form({ submit: `Save ${mode}`, action: save }, fields), standing.element);
  };

  const webhook = textInput({ type: "url", value: account.webhook, placeholder: "https://example.org/hook" });
  const email = textInput({ type: "email", value: account.email, placeholder: "ann@example.org" });
  const digest = digestChoice(account.digest);
  return [head, columns(
    [
      outlet("webhook", "Webhook", "Each notification is one signed POST, in order.",
        () => ({ webhook: webhook.value || null }), field("URL", webhook)),
      outlet("email", "Email", "An address that you set yourself first gets a link to confirm it.",
        () => ({ email: email.value || null, digest: JSON.parse(digest.value) }), h("div.fields", field("Address", email), field("Send", digest))),
    ],
    [
      account.scope && card({ title: "Scope", note: "Messages outside it do not exist for this subscriber." }, h("code", account.scope)),
      card({ title: "Quotas", note: "What the administrator does for a subscriber is not counted." },
        live(signal, 5 * REFRESH_MILLISECONDS, () => get(`${home}/usage`, { signal }), quotas).element),
    ])];
}

function standingOf(signal, route) {
  const act = (verb, json) => () => request("POST", `${route}/${verb}`, { json }).then(region.refresh);
  const region = live(signal, REFRESH_MILLISECONDS, () => find(route, { signal }), status => status && h("div.stack.standing",
    h("div.row",
      deliveryBadge(status),
      status.nextAttemptAt && h("small", `Next attempt at ${time(status.nextAttemptAt)}`),
      h("span.row.end",
        (status.failures > 0 || status.state !== "active") && button(status.failures ? "Try now" : "Resume", act("resume")),
        status.failures > 0 && status.pending && button("Skip this notification", act("skip", { cursor: status.pending })))),
    status.attempts.length > 0 && table([
      { title: "Attempt", cell: ({ at }) => time(at) },
      { title: "Outcome", cell: ({ delivered }) => (delivered ? badge("delivered", "good") : badge("failed", "bad")) },
      { title: "Detail", kind: "wide", cell: ({ detail }) => detail },
    ], status.attempts.slice(0, SHOWN_ATTEMPTS))));
  return region;
}

/** A digest that was set through the API stays on offer, whatever it is. */
function digestChoice(current) {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const usual = [[null, "At once"], [{ interval: 900 }, "Every 15 minutes"], [{ interval: 3600 }, "Every hour"], [{ at: "08:00", zone: timeZone }, "Daily at 08:00"]];
  const isCurrent = digest => digest?.interval === current?.interval && digest?.at === current?.at && digest?.zone === current?.zone;
  const label = usual.find(([digest]) => isCurrent(digest))?.[1] ?? (current.at ? `Daily at ${current.at}, ${current.zone}` : `Every ${current.interval} seconds`);
  return select([[current, label], ...usual.filter(([digest]) => !isCurrent(digest))].map(([digest, text]) => [JSON.stringify(digest), text]));
}

function quotas(usage) {
  return h("dl.quotas", Object.entries(usage).map(([name, { used, quota }]) =>
    h("div", h("dt", name), h("dd", `${number(used)} of ${number(quota)}`, meter(name, used, quota)))));
}
