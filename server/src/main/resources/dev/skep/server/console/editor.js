// The SQL editor: runs a script statement by statement, and shows the last one's result.

import { call, execute, fetchCsv, query } from "./api.js";
import { fill, h } from "./dom.js";
import { count, millis, plural, words } from "./format.js";
import {
  badge,
  card,
  empty,
  notify,
  pageHead,
  problem,
  profileTable,
  resultTable,
  warnings,
} from "./widgets.js";

/** @typedef {import("./api.js").Result} Result */

const SHOWN_ROWS = 1000;
const LONGEST_DRAFT = 1e6;

/** @param {import("./api.js").Session} session */
export function editorPage(session) {
  const text = h("textarea.editor", {
    "aria-label": "SQL",
    "data-start": true,
    spellcheck: "false",
    autocapitalize: "off",
    placeholder: "SELECT initcap('hello, skep');",
  });
  const runButton = h(
    "button.primary",
    { onclick: () => run(), "aria-keyshortcuts": "Control+Enter" },
    "Run",
  );
  const cancelButton = h(
    "button",
    { onclick: () => cancel(), disabled: true, "aria-keyshortcuts": "Escape" },
    "Cancel",
  );
  const status = h(
    "span.row.muted",
    { role: "status" },
    "Ctrl+Enter runs the selection, or else everything.",
  );
  const database = badge(session.database);
  const outcome = h("div.stack");
  /** The statement that the server holds for this page. */
  let open = null;
  let running = false;
  let cancelled = false;

  const cancel = () => {
    cancelled = true;
    if (open) call("cancel", { id: open }).catch((failure) => notify(failure.message, "bad"));
  };

  const runStatement = async (sql, step) => {
    const previous = open;
    open = null;
    if (previous) await call("close", { id: previous });
    const started = performance.now();
    const onNews = ({ id, state, progress }) => {
      open = id;
      if (cancelled) cancel();
      fill(
        status,
        h("progress", { value: progress || null, "aria-label": "Progress" }),
        `${step}${words(state)}, ${millis(performance.now() - started)}`,
      );
    };
    const result = await execute(sql, { rows: SHOWN_ROWS, keep: true, onNews });
    open = result.id;
    return result;
  };

  const runScript = async (script) => {
    const statements = await call("split", { sql: script });
    const started = performance.now();
    const notes = [];
    let result;
    let done = 0;
    while (done < statements.length && !result?.error && !(cancelled && result)) {
      result = await runStatement(
        statements[done].text,
        statements.length > 1 ? `${done + 1} of ${statements.length}: ` : "",
      );
      notes.push(...result.warnings);
      done++;
    }
    if (!result) return fill(status, "There is nothing to run.");
    const steps =
      statements.length > 1
        ? `Statement ${done} of ${statements.length}, on line ${statements[done - 1].line}: `
        : "";
    fill(status, `${steps}${summary(result)} in ${millis(performance.now() - started)}`);
    fill(
      outcome,
      warnings(notes),
      result.error === null ? resultCard(result) : problem(result.error),
    );
    database.textContent = (await call("session")).database;
    outcome.append(...(await extras(result.id)));
    return result;
  };

  const run = async () => {
    if (running) return;
    running = true;
    cancelled = cancelButton.disabled = false;
    runButton.setAttribute("aria-disabled", "true");
    fill(status, h("progress", { "aria-label": "Progress" }), "running");
    fill(outcome);
    const result = await runScript(
      text.value.slice(text.selectionStart, text.selectionEnd).trim() || text.value,
    ).catch((failure) => {
      fill(status);
      fill(outcome, problem(failure.message));
    });
    running = false;
    runButton.removeAttribute("aria-disabled");
    // A large result goes on being made until it is downloaded or given up.
    cancelButton.disabled = !(result?.more && result.state === "STREAMING");
  };

  const draft = `skep.draft.${session.user}`;
  text.value = sessionStorage.getItem(draft) ?? "";
  text.addEventListener("input", () =>
    sessionStorage.setItem(draft, text.value.length > LONGEST_DRAFT ? "" : text.value),
  );
  text.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      run();
    } else if (event.key === "Escape" && !cancelButton.disabled) {
      cancel();
    }
  });
  return h(
    "div.stack",
    pageHead("SQL", h("span.row.muted", "Database", database)),
    text,
    h("div.row", runButton, cancelButton, status),
    outcome,
  );
}

/** @param {Result} result */
function summary({ error, state, columns, rows, more, updateCount }) {
  if (error !== null) return words(state);
  if (!columns.length) return updateCount ? `${plural(updateCount, "row")} written` : "done";
  return more ? `the first ${count(rows.length)} rows` : plural(rows.length, "row");
}

/** @param {Result} result */
function resultCard(result) {
  if (!result.columns.length) return null;
  let file;
  const download = async () => {
    button.setAttribute("aria-busy", "true");
    try {
      file ??= fetchCsv(result.id);
      const url = URL.createObjectURL(await file);
      h("a", { href: url, download: "result.csv" }).click();
      setTimeout(() => URL.revokeObjectURL(url), 60000);
    } catch (failure) {
      notify(`Nothing was downloaded. ${failure.message}`, "bad");
    }
    button.removeAttribute("aria-busy");
  };
  const button = h(
    "button.small",
    { onclick: download },
    result.more ? "Download all rows as CSV" : "Download CSV",
  );
  return card(["Result", button], resultTable(result), !result.rows.length && empty("No rows."));
}

/** The statement's profile and log, where it has them. @param {string} id */
async function extras(id) {
  const [uses, lines] = await Promise.all([
    query("SHOW QUERY PROFILE ?", id),
    query("SHOW QUERY LOG ?", id),
  ]);
  return [
    uses.length > 0 && card("Profile", profileTable(uses)),
    lines.length > 0 &&
      card("Log", h("pre.log", { tabindex: 0 }, lines.map((line) => line.log).join("\n"))),
  ].filter(Boolean);
}
