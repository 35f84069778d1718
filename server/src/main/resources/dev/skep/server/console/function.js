// One function: what it is, who changed it, what each version cost, and the way back.

import { names, query, quoteName, sum } from "./api.js";
import { barChart, columnChart } from "./chart.js";
import { h } from "./dom.js";
import { count, millis, nanos, NONE, percent, plural, words } from "./format.js";
import { usageFacts } from "./usage.js";
import { badge, card, confirmThen, empty, facts, load, notify, table, when } from "./widgets.js";

/** @typedef {import("./api.js").Row} Row */

const HOURS = 48;
const HOUR_MILLIS = 3600e3;
const MOST_CHARTED = 12;
const UNUSED = {
  statements: 0,
  calls: 0,
  null_results: 0,
  failures: 0,
  time_ms: 0,
  ns_per_call: null,
};

/** @param {import("./api.js").Session} session @param {string} name */
export function functionPage(session, name) {
  const page = h("div.stack");
  const draw = () =>
    load(page, async () => {
      // In a pattern, `_` stands for any character, and so for those that mean something there.
      const details = (await query("SHOW FUNCTION DETAILS LIKE ?", name.replace(/\W/gu, "_"))).find(
        (each) => each.name === name,
      );
      if (!details) return empty(`There is no function ${name}.`);
      return [
        head(details),
        details.scope === "PERMANENT" && (await history(session, name, draw)),
        await about(details),
        details.scope === "PERMANENT" &&
          session.role !== "READER" &&
          card("Usage", await usageFacts(name)),
      ];
    });
  draw();
  return page;
}

/** @param {Row} details */
function head(details) {
  const badges = [
    details.version !== null && badge(`version ${details.version}`, "accent"),
    badge(words(details.kind)),
    details.scope !== "PERMANENT" && badge(words(details.scope)),
  ];
  return h(
    "div",
    h("a.back", { href: "#functions" }, "Functions"),
    h("div.row", h("h1.code", details.name), badges),
    h("p.muted.lines", details.description),
  );
}

/** @param {Row} details */
async function about(details) {
  const made =
    details.scope === "BUILTIN"
      ? []
      : await query(`SHOW CREATE FUNCTION ${quoteName(...details.name.split("."))}`).then(
          names,
          (refusal) => [refusal.message],
        );
  return card(
    "Definition",
    facts({
      Signatures: details.signatures || "Decided for each call",
      Class: details.class,
      Help: details.usage,
      Statement: made.join("\n"),
    }),
  );
}

/** @param {import("./api.js").Session} session @param {string} name @param {() => Promise<void>} redraw */
async function history(session, name, redraw) {
  const quoted = quoteName(...name.split("."));
  const [made, totals, hours] = await Promise.all([
    query(`SHOW FUNCTION VERSIONS ${quoted}`),
    query(`SHOW FUNCTION STATS ${quoted}`),
    query(`SHOW FUNCTION STATS ${quoted} BY HOUR LAST ${HOURS} HOURS`),
  ]);
  const versions = made.map((each) => ({
    ...UNUSED,
    ...totals.find((row) => row.version === each.version),
    ...each,
  }));
  const rollBack = ({ version }) =>
    confirmThen(
      {
        title: `Roll back to version ${version}?`,
        text: `${name} gets a new version that repeats version ${version}. Every connection uses it from its next statement, and running statements finish as they are.`,
        verb: "Roll back",
      },
      async () => {
        await query(`ALTER FUNCTION ${quoted} ROLLBACK TO VERSION ${version}`);
        await redraw();
        document.querySelector("main").focus({ preventScroll: true });
        notify(`${name} now runs the code of version ${version}.`);
      },
    );
  return [
    charts(versions.slice(-MOST_CHARTED), hours),
    card("Versions", versionTable(versions, session.role === "ADMIN" && rollBack)),
  ];
}

/** @param {Row[]} versions @param {Row[]} hours */
function charts(versions, hours) {
  const byVersion = (value, text, tone) =>
    versions.map((each) => ({
      label: `v${each.version}`,
      value: value(each),
      text: text(each),
      tone: tone(each),
    }));
  const cost = byVersion(
    (each) => each.ns_per_call ?? 0,
    (each) => nanos(each.ns_per_call),
    (each) => (each === versions.at(-1) ? "accent" : "past"),
  );
  const failures = byVersion(
    (each) => each.failures,
    (each) => (each.statements ? `${count(each.failures)} of ${count(each.statements)}` : NONE),
    () => "bad",
  );
  const byHour = Map.groupBy(hours, (row) => Date.parse(row.period));
  const now = Math.floor(Date.now() / HOUR_MILLIS);
  const calls = Array.from({ length: HOURS }, (_, index) => {
    const start = (now - HOURS + 1 + index) * HOUR_MILLIS;
    const rows = byHour.get(start) ?? [];
    const label = new Date(start).toLocaleString("en", { weekday: "short", hour: "numeric" });
    return {
      label,
      value: sum(rows, "calls"),
      text: `${plural(sum(rows, "calls"), "call")}, ${plural(sum(rows, "failures"), "failure")}`,
      tone: sum(rows, "failures") ? "bad" : "accent",
    };
  });
  return h(
    "div.charts",
    card("Time per call", barChart(cost)),
    card("Failed statements", barChart(failures)),
    card(
      [
        "Calls by hour",
        h("small", sum(hours, "failures") ? "red where it failed" : `last ${HOURS} hours`),
      ],
      columnChart(calls),
    ),
  );
}

/** @param {Row[]} versions oldest first @param {false|((version: Row) => void)} rollBack */
function versionTable(versions, rollBack) {
  const code = (each) => {
    const first = versions.find(
      (other) => other.sha256 === each.sha256 && other.class === each.class,
    );
    const digests = each.sha256
      .split(", ")
      .map((digest) => digest.slice(0, 10))
      .join(", ");
    return [
      each.files || "No files",
      first !== each && badge(`same code as v${first.version}`),
      h("small.clip.code", { title: each.sha256 }, `${digests} ${each.class}`),
    ];
  };
  const action = (each) =>
    each === versions.at(-1)
      ? badge("current", "good")
      : rollBack &&
        h(
          "button.small",
          { "aria-label": `Roll back to version ${each.version}`, onclick: () => rollBack(each) },
          "Roll back",
        );
  return table(
    "Versions",
    [
      { title: "Version", style: "tight", cell: (each) => h("strong", `v${each.version}`) },
      {
        title: "Changed by",
        style: "tight",
        cell: (each) => [each.created_by, h("small", when(each.created_at))],
      },
      { title: "Code", style: "wide", cell: code },
      { title: "Calls", style: "number", cell: (each) => count(each.calls) },
      { title: "Time", style: "number", cell: (each) => millis(each.time_ms) },
      { title: "Per call", style: "number", cell: (each) => nanos(each.ns_per_call) },
      {
        title: "NULL results",
        style: "number",
        cell: (each) => percent(each.null_results, each.calls),
      },
      {
        title: "Failures",
        style: "number",
        cell: (each) => (each.failures ? badge(count(each.failures), "bad") : "0"),
      },
      { title: "State", style: "number", cell: action },
    ],
    versions.toReversed(),
  );
}
