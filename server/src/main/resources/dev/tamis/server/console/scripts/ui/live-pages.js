// A list of the API that keeps itself current, a page at a time.

import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { pageButton } from "./controls.js";
import { empty, live } from "./states.js";

/** Options: route, whose answer has the items under key, and next; query(); size; milliseconds; draw(items); none(). */
export function livePages(signal, { route, key, query = () => ({}), size, milliseconds, draw, none }) {
  /** Where each page up to the present one starts. */
  let starts = [null];
  const turn = pages => {
    starts = pages;
    return region.refresh();
  };
  const load = () => get(route, { query: { ...query(), after: starts.at(-1), limit: size }, signal, exact: true });
  const region = live(signal, milliseconds, load, ({ [key]: items, next }) => {
    const shown = starts;
    return h("div.stack",
      items.length ? draw(items) : shown.length > 1 ? empty("No more", "The page before was the last.") : none(),
      (shown.length > 1 || next) && h("div.row",
        shown.length > 1 && pageButton("Previous", () => turn(shown.slice(0, -1))),
        next && pageButton("Next", () => turn([...shown, next]))));
  });
  return { ...region, restart: () => turn([null]) };
}
