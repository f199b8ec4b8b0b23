// Line drawings on a grid of 20 by 20.

import { h } from "../core/dom.js";

const SVG = "http://www.w3.org/2000/svg";

const DRAWINGS = {
  subscribe: "M3 4h14l-5.5 6.5V16l-3-1.5v-4z",
  notifications: "M4 14h12l-1.5-2V8a4.5 4.5 0 0 0-9 0v4zM8.5 17h3",
  subscriptions: "M7 5h10M7 10h10M7 15h10M3.5 5h.01M3.5 10h.01M3.5 15h.01",
  delivery: "M3 5h14v10H3zM3 6l7 5 7-5",
  groups: "M2 10h5M7 10l4-5h3M7 10h7M7 10l4 5h3M17 5h.01M17 10h.01M17 15h.01",
  publish: "M17 3 3 9l6 2 2 6zM9 11l8-8",
  patterns: "M7 7h10v10H7zM4 13H3V3h10v1",
  monitor: "M2 10h4l2.5-6 3 12 2.5-6h4",
  schema: "M3 3h6v4H3zM12 8h5v3h-5zM12 14h5v3h-5zM6 7v8.5h6M6 9.5h6",
  accounts: "M10 9.5a3 3 0 1 0 0-6 3 3 0 0 0 0 6zM4 17a6 5 0 0 1 12 0",
  feeds: "M4 4a12 12 0 0 1 12 12M4 9.5A6.5 6.5 0 0 1 10.5 16M4.5 15.5h.01",
  links: "M8 6H6a4 4 0 0 0 0 8h2M12 6h2a4 4 0 0 1 0 8h-2M7 10h6",
  cluster: "M3 3.5h14v5H3zM3 11.5h14v5H3zM6 6h.01M6 14h.01",
  close: "M5 5l10 10M15 5 5 15",
  chevron: "M8 5l5 5-5 5",
};

export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 20 20");
  svg.setAttribute("aria-hidden", "true");
  svg.classList.add("icon");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", DRAWINGS[name]);
  return svg;
}

export function brand() {
  return h("p.brand", h("img", { src: "console/files/icon.svg", alt: "" }), "Tamis");
}
