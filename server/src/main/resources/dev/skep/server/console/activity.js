// Running and recent statements, and sessions.

import { isActive, query } from "./api.js";
import { h } from "./dom.js";
import { count, millis, plural } from "./format.js";
import {
  badge,
  card,
  confirmThen,
  empty,
  live,
  matches,
  notify,
  pageHead,
  searchBox,
  stateBadge,
  table,
  tiles,
  when,
} from "./widgets.js";

/** @typedef {import("./api.js").Row} Row */

const MOST_SHOWN = 100;

/** @param {Row} statement */
export function killButton({ query_id, user_name }) {
  const question = {
    title: "Kill this statement?",
    text: `It ends at once, and ${user_name} is told who killed it. What it was writing is undone, unless it is already committing.`,
    verb: "Kill",
  };
  const kill = async () => {
    await query("KILL QUERY ?", query_id);
    location.hash = `#activity/${query_id}`;
  };
  return h(
    "button.small",
    { "data-key": `kill ${query_id}`, onclick: () => confirmThen(question, kill) },
    "Kill",
  );
}

/** @param {import("./api.js").Session} session */
export function activityPage(session) {
  const search = searchBox("Search by user, state, SQL or id");
  const content = live(async () => {
    const [statements, sessions] = await Promise.all([
      query("SHOW QUERY HISTORY"),
      query("SHOW SESSIONS"),
    ]);
    const active = statements.filter(isActive);
    const recent = statements.filter((each) => !isActive(each));
    const queued = active.filter((each) => each.state === "QUEUED").length;
    const failed = recent.filter((each) => ["FAILED", "TIMED_OUT"].includes(each.state)).length;
    const found = (rows) => rows.filter((row) => matches(search, ...Object.values(row)));
    const listing = (name, rows, draw, none) =>
      card(
        [
          name,
          rows.length > MOST_SHOWN &&
            h("small", `${MOST_SHOWN} of ${count(rows.length)}; search for the others`),
        ],
        rows.length
          ? draw(name, rows.slice(0, MOST_SHOWN))
          : empty(search.value ? "Nothing matches." : none),
      );
    return [
      tiles([
        ["Running", count(active.length - queued), "on a worker now"],
        ["Queued", count(queued), "waiting for a worker"],
        ["Failed", count(failed), `of the last ${count(recent.length)}`],
        [
          "Sessions",
          count(sessions.length),
          `of ${plural(new Set(sessions.map((each) => each.user_name)).size, "user")}`,
        ],
      ]),
      listing("Running", found(active), statementTable, "Nothing is running."),
      listing("Recent", found(recent), statementTable, "No statement has run yet."),
      listing("Sessions", found(sessions), (name, rows) => sessionTable(name, rows, session.id)),
    ];
  }, search);
  return h(
    "div.stack.activity",
    pageHead(session.role === "ADMIN" ? "Activity" : "Your activity", search),
    content,
  );
}

/** @param {string} name @param {Row[]} statements */
function statementTable(name, statements) {
  const text = (each) => [
    h("a.clip.code", { href: `#activity/${each.query_id}`, "data-key": each.query_id }, each.query),
    each.error !== null && h("small.clip", each.error),
  ];
  const kill = { title: "Action", style: "number", cell: killButton };
  return table(
    name,
    [
      { title: "State", style: "tight", cell: (each) => stateBadge(each.state) },
      { title: "Statement", style: "wide", cell: text },
      { title: "User", style: "tight", cell: (each) => each.user_name },
      { title: "Started", style: "tight", cell: (each) => when(each.started_at) },
      { title: "Time", style: "number", cell: (each) => millis(each.elapsed_ms) },
      ...(isActive(statements[0]) ? [kill] : []),
    ],
    statements,
  );
}

/** @param {string} name @param {Row[]} sessions @param {string} own */
function sessionTable(name, sessions, own) {
  const end = ({ session_id, user_name }) => {
    const question = {
      title: `End this session of ${user_name}?`,
      text: "Its statements are cancelled, and its temporary functions and tables are lost.",
      verb: "End it",
    };
    const kill = async () => {
      await query("KILL SESSION ?", session_id);
      notify("The session has ended.");
    };
    return session_id === own
      ? badge("this tab")
      : h(
          "button.small",
          { "data-key": session_id, onclick: () => confirmThen(question, kill) },
          "End",
        );
  };
  return table(
    name,
    [
      { title: "User", style: "tight", cell: (each) => each.user_name },
      {
        title: "Session",
        style: "wide",
        cell: (each) => h("span.clip.code.muted", each.session_id),
      },
      { title: "Database", style: "tight", cell: (each) => each.database_name },
      { title: "Opened", style: "tight", cell: (each) => when(each.opened_at) },
      {
        title: "Idle",
        style: "number",
        cell: (each) => (each.idle_seconds ? millis(1000 * each.idle_seconds) : "no"),
      },
      { title: "Action", style: "number", cell: end },
    ],
    sessions,
  );
}
