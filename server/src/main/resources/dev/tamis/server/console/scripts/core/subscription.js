// What pages need to know of a subscription's JSON.

export const LANGUAGES = { filter: "Filter", xpath: "XPath", xquery: "XQuery", pattern: "Pattern" };

/** The values of a subscription's "on". */
export const OCCASIONS = {
  match: "On every match",
  enter: "When a thing starts to match",
  leave: "When a thing stops matching",
  "match-or-leave": "On every match, and when a thing stops",
};

export function languageOf(subscription) {
  return Object.keys(LANGUAGES).find(language => language in subscription);
}

export function conditionOf(subscription) {
  const condition = subscription[languageOf(subscription)];
  return typeof condition === "string" ? condition : JSON.stringify(condition);
}
