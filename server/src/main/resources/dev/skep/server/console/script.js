// What became of a script's statements, in words.

import { isActive } from "./api.js";
import { h } from "./dom.js";
import { count, millis, plural, words } from "./format.js";
import { badge, card, stateBadge, table } from "./widgets.js";

/**
 * A statement and its line in the editor. It has a result once it has run.
 *
 * @typedef {{text: string, line: number, result?: import("./api.js").Result, millis?: number}} Step
 */

const PLACE = /\b(line) (\d+):(\d+)/i;

/** @param {Step} step */
export function summary({ result, millis: time }) {
  const { error, state, columns, rows, more, updateCount } = result;
  const took = `in ${millis(time)}`;
  if (error !== null) return words(state);
  if (!columns.length) return `${updateCount ? `${plural(updateCount, "row")} written` : "done"} ${took}`;
  if (!more) return `${plural(rows.length, "row")} ${took}`;
  const rest = isActive(result) ? "has not finished, and may still fail" : "has finished";
  return `the first ${count(rows.length)} rows ${took}; the query ${rest}`;
}

/** The server counts lines from the statement's start, and this from the editor's. @param {Step} step */
export function placeError({ text, line: first, result }, editor) {
  const place = PLACE.exec(result.error);
  if (!place) return { line: first, message: result.error };
  const line = first + Number(place[2]) - 1;
  const indent = line === first ? editor.getLine(first - 1)?.indexOf(text.split("\n")[0]) : 0;
  const column = Number(place[3]) + (indent > 0 ? indent : 0);
  return { line, message: result.error.replace(PLACE, `$1 ${line}:${column}`) };
}

/** @param {Step[]} steps */
export function stepsCard(steps) {
  const columns = [
    { title: "Line", style: "number", cell: (step) => step.line },
    { title: "Statement", style: "wide", cell: (step) => h("span.clip.code", step.text) },
    {
      title: "State",
      style: "tight",
      cell: (step) => (step.result ? stateBadge(step.result.state) : badge("did not run")),
    },
    { title: "Time", style: "number", cell: (step) => step.result && millis(step.millis) },
  ];
  return card("Statements", table("Statements", columns, steps));
}
