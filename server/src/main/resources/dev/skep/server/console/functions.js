// The list of functions, with the costliest first.

import { query, sum } from "./api.js";
import { fill, h } from "./dom.js";
import { count, millis, nanos, NONE, plural, words } from "./format.js";
import {
  badge,
  bar,
  empty,
  functionHref,
  load,
  matches,
  pageHead,
  searchBox,
  table,
  tiles,
  when,
} from "./widgets.js";

/** @typedef {import("./api.js").Row} Row */

const MOST_SHOWN = 300;
const SCOPES = { PERMANENT: "Permanent", TEMPORARY: "Temporary", BUILTIN: "Built-in" };

export function functionsPage() {
  const search = searchBox("Search names, descriptions and classes");
  const content = h("div.stack");
  load(content, async () => {
    const [functions, stats] = await Promise.all([
      query("SHOW FUNCTION DETAILS"),
      query("SHOW FUNCTION STATS LAST 24 HOURS"),
    ]);
    const byName = Map.groupBy(stats, (row) => row.function);
    for (const each of functions) {
      const own = byName.get(each.name) ?? [];
      each.calls = sum(own, "calls");
      each.time = sum(own, "time_ms");
      each.failures = sum(own, "failures");
      each.perCall = own.find((row) => row.version === each.version)?.ns_per_call;
    }
    functions.sort((a, b) => b.time - a.time);
    return [summary(functions), listing(functions, search)];
  });
  return h("div.stack", pageHead("Functions", search), content);
}

/** @param {Row[]} functions the costliest first */
function summary(functions) {
  const permanent = functions.filter((each) => each.scope === "PERMANENT");
  const link = (each) => (each ? h("a", { href: functionHref(each.name) }, each.name) : NONE);
  const costliest = permanent.find((each) => each.time > 0);
  const failing = permanent
    .filter((each) => each.failures > 0)
    .sort((a, b) => b.failures - a.failures);
  const latest = permanent.toSorted((a, b) => b.changed_at.localeCompare(a.changed_at))[0];
  return tiles([
    [
      "Calls in 24 hours",
      count(sum(permanent, "calls")),
      `${millis(sum(permanent, "time"))} in ${plural(permanent.length, "function")}`,
    ],
    ["Most time", link(costliest), costliest && millis(costliest.time)],
    [
      "Most failures",
      link(failing[0]),
      failing.length ? plural(failing[0].failures, "failed statement") : "None in 24 hours",
    ],
    [
      "Last changed",
      link(latest),
      latest && [`by ${latest.changed_by}, `, when(latest.changed_at)],
    ],
  ]);
}

/** @param {Row[]} functions @param {HTMLInputElement} search */
function listing(functions, search) {
  const element = h("section.card");
  let scope = "PERMANENT";
  const draw = () => {
    const found = Map.groupBy(
      functions.filter((each) => matches(search, each.name, each.description, each.class)),
      (each) => each.scope,
    );
    const shown =
      (search.value && !found.has(scope) && Object.keys(SCOPES).find((key) => found.has(key))) ||
      scope;
    const choose = (key) => {
      scope = key;
      draw();
    };
    const tabs = Object.entries(SCOPES).map(([key, title]) =>
      h(
        "button",
        { "aria-pressed": String(key === shown), "data-key": key, onclick: () => choose(key) },
        title,
        h("small", count(found.get(key)?.length ?? 0)),
      ),
    );
    const rows = found.get(shown) ?? [];
    fill(
      element,
      h("div.tabs", tabs),
      rows.length
        ? functionTable(rows.slice(0, MOST_SHOWN), shown === "PERMANENT")
        : nothing(shown, search.value),
      rows.length > MOST_SHOWN &&
        empty(`Search to find the other ${count(rows.length - MOST_SHOWN)}.`),
    );
  };
  search.addEventListener("input", draw);
  draw();
  return element;
}

/** @param {string} scope @param {string} searched */
function nothing(scope, searched) {
  if (searched) return empty("No function matches.");
  return scope === "PERMANENT"
    ? empty(
        "No function has been registered yet. An admin can ",
        h("a", { href: "#upload" }, "upload a jar"),
        " to add the first.",
      )
    : empty("This session has no temporary functions.");
}

/** @param {Row[]} rows @param {boolean} permanent */
function functionTable(rows, permanent) {
  const most = Math.max(...rows.map((each) => each.time));
  const name = (each) => [
    h("a.name", { href: functionHref(each.name) }, each.name),
    each.kind !== "SCALAR" && badge(words(each.kind)),
    h("small.clip", each.description || each.class),
  ];
  const figures = [
    {
      title: "Version",
      style: "tight",
      cell: (each) => [`v${each.version} by ${each.changed_by}`, h("small", when(each.changed_at))],
    },
    { title: "Calls", style: "number", cell: (each) => (each.calls ? count(each.calls) : NONE) },
    { title: "Per call now", style: "number", cell: (each) => nanos(each.perCall) },
    {
      title: "Failures",
      style: "number",
      cell: (each) => (each.failures ? badge(count(each.failures), "bad") : NONE),
    },
    {
      title: "Time in 24 hours",
      style: "chart",
      cell: (each) =>
        h("span.measure", bar(each.time / most), each.time ? millis(each.time) : NONE),
    },
  ];
  return table(
    "Functions",
    [{ title: "Function", style: "wide", cell: name }, ...(permanent ? figures : [])],
    rows,
  );
}
