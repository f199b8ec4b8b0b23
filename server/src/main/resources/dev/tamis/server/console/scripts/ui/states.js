// What stands in for content: nothing yet, a failure, a wait; and passing news.

import { fill, h } from "../core/dom.js";
import { sentence } from "../core/format.js";
import { repeat } from "../core/timing.js";

const TOAST_MILLISECONDS = 5000;

export function empty(title, advice, action) {
  return h("div.state", h("h3", title), h("p", advice), action);
}

export function failed(problem, retry) {
  return h("div.state.failed", { role: "alert" },
    h("h3", problem.status === 403 ? "Not allowed" : "That did not work"),
    h("p", sentence(problem.message)),
    retry && h("button", { type: "button", onclick: () => retry() }, "Try again"));
}

export function waiting(text = "Loading…") {
  return h("p.waiting", { role: "status" }, text);
}

/** A line for the failure of a form. It takes no room until it has one to show. */
export function faultLine() {
  const element = h("p.notice.bad", { role: "alert", hidden: true });
  return {
    element,
    show: problem => (fill(element, sentence(problem.message)).hidden = false),
    clear: () => (element.hidden = true),
  };
}

export function toast(text, tone = "good") {
  const note = h(`p.toast.${tone}`, text);
  document.querySelector(".toasts")?.append(note);
  setTimeout(() => note.remove(), TOAST_MILLISECONDS);
}

/** A region that loads again and again. The focus stays on its control, if that is drawn again. */
export function live(signal, milliseconds, load, draw) {
  const element = h("div", waiting());
  let shown = null;
  let latest = 0;
  const showFailure = problem => {
    shown = null;
    fill(element, failed(problem));
  };
  async function update() {
    const turn = ++latest;
    const data = await load();
    // An answer that a later one has overtaken is out of date.
    if (turn !== latest || JSON.stringify(data) === shown) return;
    shown = JSON.stringify(data);
    keepingFocus(element, () => fill(element, draw(data)));
  }
  repeat(signal, milliseconds, update, showFailure);
  return { element, refresh: () => update().catch(showFailure) };
}

/** A control is known by its own text and by the start of its row, so the focus never moves to another row's. */
function keepingFocus(region, redraw) {
  const nameOf = control => `${control.textContent} ${control.closest("tr, article")?.firstChild.textContent}`;
  const focused = region.contains(document.activeElement) && nameOf(document.activeElement);
  redraw();
  if (focused) [...region.querySelectorAll("a, button")].find(control => nameOf(control) === focused)?.focus({ preventScroll: true });
}
