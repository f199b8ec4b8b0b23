// What a condition would have matched among the newest messages. Asking is also how the condition gets checked.

import { get, request } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { count, number, sentence, time } from "../../core/format.js";
import { latestOnly } from "../../core/timing.js";
import { button, select } from "../../ui/controls.js";
import { card } from "../../ui/layout.js";
import { messageCard } from "../../ui/message.js";
import { empty, failed, waiting } from "../../ui/states.js";

const TYPING_MILLISECONDS = 350;
const SHOWN = 3;
const WIDENING = 10;
/** Every match comes to the page whole, so fewer messages are tried where they are large. */
const MOST_CHARACTERS = 16_000_000;

/** The draft has subscription(), which may give null or throw; claims(problem); clear(); and isScoped. */
export function preview(signal, draft) {
  const body = h("div.stack", waiting());
  const reach = select([[1000, "Last 1,000"], [10_000, "Last 10,000"]], { "aria-label": "Messages to try", onchange: () => refresh(0) });
  /** What was found for the draft as it stands, or null while that is not known. */
  let current = null;

  /** A replay can fill the whole reach. Within a scope, though, silence is usual, and looking further would use up a quota. */
  const spans = () => (draft.isScoped ? [1] : [1, WIDENING]).map(factor => factor * reach.value);

  const load = latestOnly(signal, TYPING_MILLISECONDS, async run => {
    const subscription = draft.subscription();
    if (!subscription) return fill(body, empty("Nothing to try yet", "Write a condition, and its matches appear here."));
    current = await tryOnNewest(subscription, spans(), run);
    draft.clear();
    fill(body, draw(current));
  }, problem => fill(body, draft.claims(problem)
    ? empty("The condition has a fault", "The preview comes back when it is mended.")
    : failed(problem, () => refresh(0))));

  function refresh(delay) {
    current = null;
    return load(delay);
  }

  return {
    element: card({ title: "Preview", actions: [reach, button("Refresh", () => refresh(0))] }, body),
    refresh,
    /** Asks afresh if the preview is behind the draft, or has failed. */
    async earliestMatch() {
      const subscription = draft.subscription();
      return subscription && (current ?? (await tryOnNewest(subscription, spans(), signal))).earliest;
    },
  };
}

async function tryOnNewest(json, spans, signal) {
  const { head } = await get("console/glance", { signal });
  const first = await firstToTry(json.subscriber, head, spans, signal);
  const found = { since: first?.publishedAt, matches: 0, newest: [], errors: [] };
  let after = first ? Number(first.id) - 1 : head;
  do {
    const page = await request("POST", "v1/preview", { json, query: { after, limit: 1000 }, signal, exact: true });
    // Messages keep coming meanwhile, and a busy broker would never be caught up with.
    const messages = page.messages.filter(({ id }) => Number(id) <= head);
    const withResult = message => (page.results?.[message.id] ? { ...message, results: { "this subscription": page.results[message.id] } } : message);
    const withPrevious = message => ({ ...message, previous: page.previous?.[message.id] });
    found.matches += messages.length;
    found.earliest ??= messages[0]?.publishedAt;
    found.newest = [...found.newest, ...messages.map(withResult).map(withPrevious)].slice(-SHOWN);
    found.errors.push(...Object.values(page.errors ?? {}));
    after = page.next;
  } while (after && Number(after) < head);
  return found;
}

/** Takes the first span that holds a message. Spans count cursors, and some are of replays, or deleted, or outside a scope. */
async function firstToTry(subscriber, head, spans, signal) {
  async function firstOfLast(cursors) {
    const query = { after: Math.max(0, head - cursors), limit: 1 };
    const { messages } = await request("POST", "v1/preview", { json: { filter: "TRUE", subscriber }, query, signal });
    return messages.find(({ id }) => Number(id) <= head);
  }
  let first;
  for (const span of spans) first ??= await firstOfLast(span);
  const fitting = first && Math.ceil(MOST_CHARACTERS / JSON.stringify(first.body).length);
  return (first && fitting <= head - Number(first.id) && (await firstOfLast(fitting))) || first;
}

function draw({ since, matches, newest, errors }) {
  if (!since) return empty("No recent messages", "The condition is valid, but there is nothing to try it on.");
  return [
    h("p.verdict", { role: "status" }, h("strong", number(matches)), ` of the messages since ${time(since)} would have matched.`),
    errors.length > 0 && h("p.notice.warn", `It failed on ${count(errors.length, "message")}. ${sentence(errors[0])}`),
    h("div.messages", newest.toReversed().map(message => messageCard(message))),
  ];
}
