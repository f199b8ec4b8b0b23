// The dialog that tells why any message does or does not match any subscription.

import { get, request } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { count, shortened, time } from "../core/format.js";
import { actingFor, isAdministrator } from "../core/session.js";
import { conditionOf } from "../core/subscription.js";
import { latestOnly } from "../core/timing.js";
import { field, form, suggestions, textInput } from "./controls.js";
import { openDialog } from "./dialogs.js";
import { badge } from "./layout.js";

const SUGGESTED = 20;
const MARKS = { passed: ["yes", "good"], failed: ["no", "bad"], error: ["error", "warn"], unknown: ["?", "plain"] };
const EVALUATORS = { native: "Runs natively", "native-with-fallback": "Runs natively, with Saxon as a fallback", saxon: "Runs in Saxon" };

/** What is not given can be filled in. With both a subscription and a message, the answer comes at once. */
export function openWhy({ subscriber = actingFor("subscriber"), subscription = "", messageId = "" } = {}) {
  openDialog("Why?", ({ signal }) => {
    const owner = textInput({ value: subscriber, required: true });
    const stored = textInput({ value: subscription, required: true });
    const retained = textInput({ value: messageId, placeholder: "Its number" });
    const pasted = h("textarea.code", { rows: 4, spellcheck: false });
    const topics = textInput();
    const answer = h("div.stack", { role: "status" });

    async function explain() {
      fill(answer);
      if (!pasted.value.trim() && !retained.value.trim()) throw new Error("Give a message's number, or paste one.");
      const message = pasted.value.trim()
        ? { message: pasted.value, topics: topics.value.split(",").map(topic => topic.trim()).filter(Boolean) }
        : { messageId: retained.value.trim().replace(/^#/, "") };
      const json = { subscriber: owner.value, subscription: stored.value, ...message };
      fill(answer, explanation(await request("POST", "v1/explain", { json, signal })));
    }

    const question = form({ submit: "Explain", action: explain },
      h("div.fields", isAdministrator() && field("Subscriber", owner), field("Subscription", stored), field("Message", retained)),
      h("details", h("summary", "Or paste a message"), h("div.stack", field("JSON or XML", pasted), field("Its topics", topics, "Separated by commas."))));
    (!subscription ? stored : !messageId ? retained : question.querySelector(".primary")).autofocus = true;
    if (subscription && messageId) queueMicrotask(() => question.requestSubmit());
    return [question, answer, suggestSubscriptions(signal, owner, stored), suggestMessages(signal, retained)];
  }, "wide");
}

function explanation({ matches, tests, causes, evaluator, indexed, indexedOn = [] }) {
  return [
    h(`p.notice.${matches ? "good" : "bad"}`, h("strong", matches ? "It matches." : "It does not match."), causes.map(cause => h("span.cause", cause.detail))),
    findings(tests),
    h("small", `${EVALUATORS[evaluator]}. `, indexed ? `Indexed on ${indexedOn.join(" and ")}.` : "Not indexed: it is checked against every message that has its paths."),
  ];
}

function findings(tests) {
  return h("ul.findings", tests.map(({ test, verdict, values = [], moreValues, notes = [], parts }) =>
    h("li",
      badge(...MARKS[verdict]),
      h("div",
        h("code", test),
        values.map(({ at, value }) => h("p", `${at} is `, h("strong", value))),
        moreValues && h("p", `and ${count(moreValues, "more value")}`),
        notes.map(note => h("p", note)),
        parts && findings(parts)))));
}

// Suggestions are a convenience, so their failures pass in silence.

function suggestSubscriptions(signal, owner, input) {
  const list = suggestions(input);
  const refresh = latestOnly(signal, 200, async run => {
    const query = { subscriber: owner.value, text: input.value, limit: SUGGESTED };
    const { items } = await get("console/subscriptions", { query, signal: run });
    list.offer(items.map(found => [found.id, shortened(conditionOf(found), 60)]));
  }, () => {});
  input.addEventListener("focus", () => refresh(0));
  input.addEventListener("input", () => refresh());
  return list.element;
}

function suggestMessages(signal, input) {
  const list = suggestions(input);
  const refresh = latestOnly(signal, 0, async run => {
    const { head } = await get("console/glance", { signal: run });
    const query = { after: Math.max(0, head - SUGGESTED), limit: SUGGESTED };
    const { messages } = await request("POST", "v1/preview", { query, json: { filter: "TRUE" }, signal: run });
    list.offer(messages.reverse().map(({ id, publishedAt, body }) => [id, `${time(publishedAt)} ${shortened(JSON.stringify(body), 60)}`]));
  }, () => {});
  input.addEventListener("focus", () => refresh());
  return list.element;
}
