// The parts that several pages use.

import { isNumeric, persist, sum } from "./api.js";
import { fill, h } from "./dom.js";
import { ago, count, millis, nanos, plural, words } from "./format.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./api.js").Row} Row */

const LONGEST_CELL = 100;
const REFRESH_MILLIS = 2000;
const TONES = {
  FINISHED: "good",
  IDLE: "good",
  RUNNING: "busy",
  STREAMING: "busy",
  BUSY: "busy",
  FAILED: "bad",
  TIMED_OUT: "bad",
};

/** @param {string} text @param {string} tone */
export const badge = (text, tone = "plain") => h(`span.badge.${tone}`, text);

/** @param {string} state of a statement or a worker */
export const stateBadge = (state) => badge(words(state), TONES[state]);

/** @param {string} message */
export const problem = (message) => h("pre.problem", { role: "alert", tabindex: 0 }, message);

/** @param {string[]} messages */
export const warnings = (messages) => messages.map((message) => h("p.warning", message));

/** @param {Child[]} content */
export const empty = (...content) => h("p.empty", content);

/** @param {string} time in ISO 8601 */
export const when = (time) =>
  h("time", { datetime: time, title: new Date(time).toLocaleString() }, ago(time));

/** @param {string} label @param {HTMLElement} control */
export const field = (label, control) => h("label.field", h("span", label), control);

/** The `/` key leads here. @param {string} label */
export const searchBox = (label) =>
  h("input.search", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    "aria-keyshortcuts": "/",
  });

/** Whether the texts hold every word of the search. @param {HTMLInputElement} search @param {unknown[]} texts */
export function matches(search, ...texts) {
  const all = texts.join(" ").toLowerCase();
  return search.value
    .toLowerCase()
    .split(/\s+/)
    .every((term) => all.includes(term));
}

/** @param {Child} title @param {Child[]} content */
export const card = (title, ...content) => h("section.card", h("h2", title), content);

/** @param {string} title @param {Child[]} beside */
export const pageHead = (title, ...beside) => h("div.page-head", h("h1", title), beside);

/** @param {[label: string, value: Child, note?: Child][]} figures */
export const tiles = (figures) =>
  h(
    "dl.tiles",
    figures.map(([label, value, note]) =>
      h("div", h("dt", label), h("dd", value, h("small", note))),
    ),
  );

/** @param {number} share from 0 to 1 @param {string} tone */
export const bar = (share, tone = "accent") =>
  h(
    `span.bar.${tone}`,
    { "aria-hidden": "true" },
    share > 0 && h("span", { style: { width: `${100 * share}%` } }),
  );

/**
 * @template T
 * @param {string} name for screen readers
 * @param {{title: Child, cell: (row: T) => Child, style?: string}[]} columns `style` is a class
 * @param {T[]} rows
 */
export function table(name, columns, rows) {
  const head = columns.map(({ title, style }) => h("th", { scope: "col", class: style }, title));
  const body = rows.map((row) =>
    h(
      "tr",
      columns.map(({ cell, style }) => h("td", { class: style }, cell(row))),
    ),
  );
  return h(
    "div.scroll",
    { role: "region", "aria-label": name, tabindex: 0, "data-key": name },
    h("table", h("thead", h("tr", head)), h("tbody", body)),
  );
}

/** Terms and their texts, without the empty ones. @param {Record<string, string>} texts */
export const facts = (texts) =>
  h(
    "dl.facts",
    Object.entries(texts).map(([term, text]) =>
      text ? [h("dt", term), h("dd", h("pre", text))] : null,
    ),
  );

/** A value, or its start as a button that shows the whole. @param {string|null} text @param {string} label */
export function valueCell(text, label) {
  if (text === null) return h("span.null", "NULL");
  if (text.length <= LONGEST_CELL && !text.includes("\n")) return text;
  const show = () =>
    showDialog(
      [label, " ", h("small", plural(text.length, "character"))],
      h("textarea.code", { readonly: true, rows: 16, "aria-label": label }, text),
    );
  return h(
    "button.value",
    { onclick: show, title: "Show the whole value" },
    `${text.slice(0, LONGEST_CELL).split("\n")[0]}…`,
  );
}

/** @param {import("./api.js").Result} result */
export function resultTable({ columns, rows }) {
  const shown = columns.map(({ label, type }, index) => ({
    title: [label, h("small", type)],
    style: isNumeric(type) ? "number" : undefined,
    cell: (row) => valueCell(row[index], label),
  }));
  return h("div.result", table("Result", shown, rows));
}

/** @param {string} name as `database.name` */
export const functionHref = (name) => `#functions/${encodeURIComponent(name)}`;

/** @param {Row[]} uses the rows of SHOW QUERY PROFILE */
export function profileTable(uses) {
  const total = sum(uses, "time_ms");
  const name = (use) =>
    use.version === null
      ? use.function
      : h("a", { href: functionHref(use.function) }, `${use.function} v${use.version}`);
  return table(
    "Profile",
    [
      { title: "Function", style: "code", cell: name },
      { title: "Calls", style: "number", cell: (use) => count(use.calls) },
      { title: "NULL results", style: "number", cell: (use) => count(use.null_results) },
      {
        title: "Failed",
        style: "number",
        cell: (use) => (use.failures ? badge("yes", "bad") : "no"),
      },
      { title: "Per call", style: "number", cell: (use) => nanos(use.ns_per_call) },
      { title: "Time", style: "number", cell: (use) => millis(use.time_ms) },
      { title: "Share", style: "chart", cell: (use) => bar(use.time_ms / total) },
    ],
    uses,
  );
}

/** Says what has happened, for a while. @param {string} message @param {string} tone */
export function notify(message, tone = "good") {
  const notice = h(`p.notice.${tone}`, message);
  document.getElementById("notices").append(notice);
  setTimeout(() => notice.remove(), tone === "good" ? 5000 : 12000);
}

/** @param {Child} title @param {Child} content @param {HTMLElement} [choice] a button beside the way out */
function showDialog(title, content, choice) {
  const leave = { autofocus: true, onclick: () => dialog.close() };
  const heading = h("h2", title);
  const dialog = h(
    "dialog",
    { "aria-label": heading.textContent, onclose: () => dialog.remove() },
    h(
      "div.stack",
      heading,
      content,
      h("div.row.end", h("button", leave, choice ? "Not now" : "Close"), choice),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Asks before a change that others will feel, and reports its failure.
 *
 * @param {{title: string, text: string, verb: string, details?: Child}} question
 * @param {() => Promise<void>} change
 */
export function confirmThen({ title, text, verb, details }, change) {
  const agree = () => {
    dialog.close();
    change().catch((failure) => notify(failure.message, "bad"));
  };
  const dialog = showDialog(
    title,
    [h("p.muted", text), details],
    h("button.primary", { onclick: agree }, verb),
  );
}

/**
 * A form whose work cannot be started twice at once, with a button to cancel the work's statement.
 *
 * @param {string} verb @param {Child} fields
 * @param {(onNews: (result: import("./api.js").Result) => void) => Promise<Child>} work
 * @param {Child} [beside] further buttons
 */
export function actionForm(verb, fields, work, beside) {
  const outcome = h("div.stack");
  const cancel = h("button", { hidden: true }, "Cancel");
  const onNews = ({ id }) => {
    cancel.hidden = false;
    cancel.onclick = () => persist("cancel", { id });
  };
  const submit = (event) => {
    event.preventDefault();
    if (outcome.hasAttribute("aria-busy")) return;
    fill(outcome);
    load(outcome, () => work(onNews).finally(() => (cancel.hidden = true)));
  };
  return h(
    "form.stack",
    { onsubmit: submit },
    fields,
    h("div.row", h("button.primary", { type: "submit" }, verb), beside, cancel),
    outcome,
  );
}

/** Fills an element with what `work` gives, or with its failure. @param {Element} element @param {() => Promise<Child>} work */
export async function load(element, work) {
  element.setAttribute("aria-busy", "true");
  fill(element, await work().catch((failure) => problem(failure.message)));
  element.removeAttribute("aria-busy");
}

/**
 * An element that is drawn again and again while it is on show.
 *
 * @param {() => Promise<Child>} draw @param {HTMLInputElement} [search] typing there draws it at once
 */
export function live(draw, search) {
  const element = h("div.stack");
  const refresh = async () => {
    const content = h("div", await draw().catch((failure) => problem(failure.message)));
    // Replacing what has not changed, or what is in use, would lose the reader's place.
    const selecting = !getSelection().isCollapsed && element.contains(getSelection().anchorNode);
    const inUse = selecting || element.matches(":active") || document.querySelector("dialog");
    if (inUse || content.innerHTML === element.innerHTML) return;
    const scrolled = [...element.querySelectorAll(".scroll, pre")].map((each) => [
      each.scrollLeft,
      each.scrollTop,
    ]);
    fill(element, [...content.childNodes]);
    element
      .querySelectorAll(".scroll, pre")
      .forEach((each, index) => each.scrollTo(...(scrolled[index] ?? [0, 0])));
  };
  const repeat = async () => {
    if (!document.hidden) await refresh();
    setTimeout(() => element.isConnected && repeat(), REFRESH_MILLIS);
  };
  search?.addEventListener("input", refresh);
  repeat();
  return element;
}
