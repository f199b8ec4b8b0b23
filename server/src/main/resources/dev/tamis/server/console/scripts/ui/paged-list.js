// A list that holds one page at a time, however long it is.

import { find } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { latestOnly } from "../core/timing.js";
import { pageButton, textInput } from "./controls.js";
import { empty, failed, waiting } from "./states.js";

const TYPING_MILLISECONDS = 200;

/**
 * Options: route, which answers { items, next }; query(), its further parameters; size; draw(items); none(), for an
 * empty list; search, the label of a search box if it has one; tools, to stand beside that.
 */
export function pagedList(signal, { route, query = () => ({}), size = 25, draw, none, search, tools }) {
  const body = h("div", waiting());
  const pager = h("div.pager");
  const box = textInput({ type: "search", placeholder: search, "aria-label": search, maxLength: 200 });
  const previous = pageButton("Previous", () => turn(starts.slice(0, -1)));
  const following = pageButton("Next", () => turn([...starts, next]));
  /** Where each page up to the present one starts. */
  let starts = [null];
  let next = null;

  // A search reads only a stretch in each request, so filling a page may take several.
  const load = latestOnly(signal, TYPING_MILLISECONDS, async run => {
    const items = [];
    next = starts.at(-1);
    do {
      const parameters = { ...query(), text: box.value.trim(), after: next, limit: size - items.length };
      const page = (await find(route, { query: parameters, signal: run, exact: true })) ?? { items: [] };
      items.push(...page.items);
      next = page.next;
      show(items);
    } while (next && items.length < size);
  }, problem => fill(body, failed(problem, () => load(0))));

  function show(items) {
    const searching = next && items.length < size;
    fill(body, items.length ? draw(items) : !searching && nothing(), searching && waiting("Searching…"));
    previous.disabled = starts.length === 1;
    following.disabled = !next || searching;
    pager.hidden = previous.disabled && following.disabled;
    pager.firstChild.textContent = `Page ${starts.length}`;
  }

  function nothing() {
    if (starts.length > 1) return empty("No more", "The page before was the last.");
    return box.value.trim() ? empty("Nothing found", `Nothing here holds “${box.value.trim()}”.`) : none();
  }

  function turn(pages, delay = 0) {
    starts = pages;
    return load(delay);
  }

  box.addEventListener("input", () => turn([null], TYPING_MILLISECONDS));
  fill(pager, h("span"), previous, following).hidden = true;
  load(0);
  return {
    element: h("div.stack", search && h("div.row.toolbar", box, tools), body, pager),
    reload: () => load(0),
    restart: () => turn([null]),
  };
}
