// Column charts, from zero, in plain elements so that they follow the theme and can be read aloud.

import { h } from "./dom.js";

/**
 * @param {{label: string, value: number, text: string, tone: string}[]} points
 * @param {{dense?: boolean}} options a dense chart labels only its ends, and the rest on hover
 */
export function columnChart(points, { dense = false } = {}) {
  const most = Math.max(...points.map((point) => point.value)) || 1;
  const columns = points.map(({ label, value, text, tone }) =>
    h(
      "li",
      {
        title: `${label}: ${text}`,
        "aria-label": `${label}: ${text}`,
        "aria-hidden": dense && value === 0 && "true",
      },
      !dense && h("span.value", text),
      h(`span.column.${value ? tone : "zero"}`, {
        style: { height: `calc(${value / most} * var(--plot))` },
      }),
    ),
  );
  const labelled = dense ? [points[0], points.at(-1)] : points;
  return h(
    dense ? "div.column-chart.dense" : "div.column-chart",
    h("ol", columns),
    h(
      "div.axis",
      { "aria-hidden": "true" },
      labelled.map((point) => h("span", point.label)),
    ),
  );
}
