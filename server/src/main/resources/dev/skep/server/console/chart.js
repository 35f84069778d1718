// Charts, from zero, in plain elements so that they follow the theme and can be read aloud.

import { h } from "./dom.js";
import { bar } from "./widgets.js";

/** @typedef {{label: string, value: number, text: string, tone: string}} Point */

/** @param {Point[]} points */
const highest = (points) => points.reduce((a, b) => (b.value > a.value ? b : a));

/** A line for each point, so that no label is cut however many there are. @param {Point[]} points */
export function barChart(points) {
  const most = highest(points).value || 1;
  return h(
    "div.bar-chart",
    points.map(({ label, value, text, tone }) => [
      h("span.muted", label),
      bar(value / most, tone),
      h("span.number", text),
    ]),
  );
}

/** Labels its ends and its highest column, and the rest on hover. @param {Point[]} points */
export function columnChart(points) {
  const peak = highest(points);
  const columns = points.map(({ label, value, text, tone }) =>
    h(
      "li",
      {
        title: `${label}: ${text}`,
        "aria-label": `${label}: ${text}`,
        "aria-hidden": value === 0 && "true",
      },
      h(`span.column.${value ? tone : "zero"}`, {
        style: { height: `${(100 * value) / (peak.value || 1)}%` },
      }),
    ),
  );
  return h(
    "div.column-chart",
    h("small", peak.value > 0 && `Most on ${peak.label}: ${peak.text}`),
    h("ol", columns),
    h(
      "div.axis",
      { "aria-hidden": "true" },
      [points[0], points.at(-1)].map((point) => h("span", point.label)),
    ),
  );
}
