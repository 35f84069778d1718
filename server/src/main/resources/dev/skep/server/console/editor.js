// The SQL editor: runs a script statement by statement, and shows the last one's result.

import { execute, fetchCsv, isActive, pause, persist, query, recheck } from "./api.js";
import { codeBox } from "./code.js";
import { fill, h } from "./dom.js";
import { millis, plural, words } from "./format.js";
import { placeError, stepsCard, summary } from "./script.js";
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
/** @typedef {import("./script.js").Step} Step */

const SHOWN_ROWS = 1000;
const LONGEST_DRAFT = 1e6;
const WATCH_MILLIS = 1000;

/** @param {import("./api.js").Session} session */
export function editorPage(session) {
  const draft = `skep.draft.${session.user}`;
  const { element, editor } = codeBox("SQL", sessionStorage.getItem(draft) ?? "", {
    "Ctrl-Enter": () => run(),
    "Cmd-Enter": () => run(),
    Esc: () => cancelButton.click(),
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
    "Ctrl+Enter runs the selection, or else everything. Ctrl+Space completes a name.",
  );
  const database = badge(session.database);
  const outcome = h("div.stack");
  /** The statement that the server holds for this page. */
  let open = null;
  let running = false;
  let cancelled = false;
  let failedLine = null;

  const cancel = () => {
    cancelled = true;
    if (open) persist("cancel", { id: open }).catch((failure) => notify(failure.message, "bad"));
  };

  /** @param {Step} step @param {Step[]} steps */
  const runStep = async (step, steps) => {
    const previous = open;
    open = null;
    if (previous) await persist("close", { id: previous });
    if (cancelled) return;
    const started = performance.now();
    const place = steps.length > 1 ? `${steps.indexOf(step) + 1} of ${steps.length}: ` : "";
    const onNews = ({ id, state }) => {
      open = id;
      if (cancelled) cancel();
      fill(
        status,
        h("progress", { "aria-label": "Running" }),
        `${place}${words(state)}, ${millis(performance.now() - started)}`,
      );
    };
    const drain = step !== steps.at(-1);
    step.result = await execute(step.text, { rows: SHOWN_ROWS, keep: true, drain, onNews });
    step.millis = performance.now() - started;
    open = step.result.id;
  };

  /** @param {Step[]} steps */
  const report = async (steps) => {
    const ran = steps.filter((step) => step.result);
    const last = ran.at(-1);
    if (!last) return fill(status, steps.length ? "Nothing ran." : "There is nothing to run.");
    const left = steps.length - ran.length;
    const error = last.result.error === null ? null : placeError(last, editor);
    if (error) failedLine = editor.addLineClass(error.line - 1, "background", "failed");
    fill(
      status,
      steps.length > 1 && `Statement ${ran.length} of ${steps.length}, on line ${last.line}: `,
      summary(last),
      left > 0 && `. ${error ? "" : "Stopped: "}${plural(left, "statement")} did not run.`,
    );
    const more = h("div.stack");
    fill(
      outcome,
      warnings(ran.flatMap((step) => step.result.warnings)),
      error ? problem(error.message) : left === 0 && resultCard(last.result),
      steps.length > 1 && stepsCard(steps),
      more,
    );
    database.textContent = (await persist("session")).database;
    fill(more, await extras(last.result.id));
  };

  /** A large result goes on being made after its first rows, and may yet fail. @param {Step[]} steps */
  const watch = async (steps) => {
    const last = steps.at(-1);
    const isShown = () => !running && open === last?.result?.id;
    while (isShown() && isActive(last.result)) {
      const { state, error, warnings } = await recheck(last.result);
      last.result = { ...last.result, state, error, warnings };
      if (isActive(last.result)) await pause(WATCH_MILLIS);
      else if (isShown()) await report(steps);
    }
    if (!running && (isShown() || !last?.result)) cancelButton.disabled = true;
  };

  const run = async () => {
    if (running) return;
    running = true;
    cancelled = cancelButton.disabled = false;
    runButton.setAttribute("aria-disabled", "true");
    fill(status, h("progress", { "aria-label": "Running" }), "running");
    fill(outcome);
    if (failedLine) editor.removeLineClass(failedLine, "background", "failed");
    const selected = editor.getSelection().trim() !== "";
    const offset = selected ? editor.getCursor("from").line : 0;
    const sql = selected ? editor.getSelection() : editor.getValue();
    const fail = (failure) => outcome.prepend(problem(failure.message));
    let steps = [];
    try {
      steps = await persist("split", { sql });
      steps.forEach((step) => (step.line += offset));
      for (const step of steps) {
        await runStep(step, steps);
        if (step.result?.error !== null) break;
      }
      await report(steps);
    } catch (failure) {
      await report(steps).catch(fail);
      fill(status, "stopped");
      fail(failure);
    }
    running = false;
    runButton.removeAttribute("aria-disabled");
    // The next run closes the statement that is being watched, which is no failure.
    const watched = open;
    await watch(steps).catch((failure) => open === watched && fail(failure));
  };

  editor.on("change", () => {
    const text = editor.getValue();
    sessionStorage.setItem(draft, text.length > LONGEST_DRAFT ? "" : text);
  });
  return h(
    "div.stack",
    pageHead("SQL", h("span.row.muted", "Database", database)),
    element,
    h("div.row", runButton, cancelButton, status),
    outcome,
  );
}

/** @param {Result} result */
function resultCard(result) {
  if (!result.columns.length) return null;
  const download = async () => {
    if (button.hasAttribute("aria-busy")) return;
    button.setAttribute("aria-busy", "true");
    try {
      const { file, quoted } = await fetchCsv(result);
      const url = URL.createObjectURL(file);
      h("a", { href: url, download: "result.csv" }).click();
      setTimeout(() => URL.revokeObjectURL(url), 60000);
      if (quoted > 0) {
        const cells = plural(quoted, "text cell");
        notify(`A ' was put before ${cells} that a spreadsheet would run as a formula.`, "busy");
      }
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
  ];
}
