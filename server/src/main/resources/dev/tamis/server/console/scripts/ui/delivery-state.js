// How a delivery or a group stands, in a word or two.

import { count, number } from "../core/format.js";
import { h } from "../core/dom.js";
import { badge } from "./layout.js";

export function deliveryBadge(status) {
  return h("span.labels", progress(status), status.failed > 0 && badge(`${number(status.failed)} set aside`, "bad"));
}

export function destinationOf({ url, kafka, topic, email }) {
  return url ?? email ?? (kafka ? `Kafka topic ${kafka}` : topic ? `Topic ${topic}` : "Claimed by workers");
}

function progress({ state, enabled, paused, failures, pending, backlog, nextAttemptAt, address, kafka, email }) {
  if (!enabled) return badge(kafka ? "no Kafka" : email ? "no mail server" : "not served", "warn");
  if (state !== "active") return badge(state, state === "gone" ? "bad" : "warn");
  if (paused) return badge("paused", "warn");
  if (failures) return badge(count(failures, "failure"), "bad");
  if (!pending && !backlog) return badge("up to date", "good");
  if (!address) return badge("has jobs");
  return email && nextAttemptAt ? badge("collecting a digest", "good") : badge("behind", "warn");
}
