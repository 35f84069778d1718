// One statement: its text, outcome, profile and log.

import { killButton } from "./activity.js";
import { isActive, query } from "./api.js";
import { h } from "./dom.js";
import { millis } from "./format.js";
import { card, empty, live, problem, profileTable, stateBadge, when } from "./widgets.js";

/** @param {import("./api.js").Session} _session @param {string} id */
export function statementPage(_session, id) {
  return live(async () => {
    const statement = (await query("SHOW QUERY HISTORY")).find((each) => each.query_id === id);
    if (!statement) return empty("That statement is not among the running and recent ones.");
    const [[text], uses, lines] = await Promise.all([
      query("SHOW QUERY TEXT ?", id),
      query("SHOW QUERY PROFILE ?", id),
      query("SHOW QUERY LOG ?", id),
    ]);
    const active = isActive(statement);
    return [
      h(
        "div",
        h("a.back", { href: "#activity", "data-key": "back" }, "Activity"),
        h(
          "div.row",
          h("h1", "Statement"),
          stateBadge(statement.state),
          active && killButton(statement),
        ),
        h(
          "p.muted",
          `Started by ${statement.user_name} `,
          when(statement.started_at),
          `, and ${active ? "has run for" : "took"} ${millis(statement.elapsed_ms)}.`,
        ),
      ),
      card(
        ["SQL", h("small.code", `statement ${id} · session ${statement.session_id}`)],
        h("pre.log", { tabindex: 0, "data-key": "sql" }, text.query),
      ),
      statement.error !== null && problem(statement.error),
      card(
        ["Profile", active && h("small", "so far")],
        uses.length
          ? profileTable(uses)
          : empty(
              active
                ? "No batch of calls has ended yet."
                : "No calls of users' functions were reported.",
            ),
      ),
      card(
        "Log",
        lines.length
          ? h(
              "pre.log",
              { tabindex: 0, "data-key": "log" },
              lines.map((line) => line.log).join("\n"),
            )
          : empty("Nothing was logged."),
      ),
    ];
  });
}
