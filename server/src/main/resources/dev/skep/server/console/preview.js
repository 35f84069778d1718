// Tries an uploaded function, as a temporary one, on typed values or on a table's first rows.

import { call, execute, query, quoteName } from "./api.js";
import { fill, h } from "./dom.js";
import { field, load, problem, resultTable, warnings } from "./widgets.js";

/** @typedef {import("./upload.js").Entry} Entry */
/** @typedef {{element: HTMLElement, read: () => {sql: string, parameters: string[]}}} Argument */

const ROWS = 20;
const MOST_RESULTS = 200;
const TYPES = [
  "string",
  "int",
  "bigint",
  "double",
  "decimal(38,10)",
  "boolean",
  "date",
  "timestamp",
  "binary",
];
const EXPRESSION = "SQL expression";
const COLUMN = "column";
const HINTS = {
  boolean: "true or false",
  date: "2025-12-31",
  timestamp: "2025-12-31 23:59:59",
  [EXPRESSION]: "array('a', 'b')",
};
let previews = 0;

/** The types that its first signature takes. @param {string} signatures */
function parameterTypes(signatures) {
  const list = /\((.*)\) -> /.exec(signatures)?.[1] ?? "string";
  return list === "" ? [] : list.toLowerCase().replace("...", "").split(", ");
}

/** @param {Entry} entry */
export function previewForm(entry) {
  const tableName = h(
    "select",
    { name: "table", onchange: () => chooseTable().catch(fail) },
    h("option", { value: "" }, "Typed values"),
  );
  const list = h("div.stack");
  const outcome = h("div.stack");
  const cancel = h("button", { hidden: true }, "Cancel");
  const fail = (failure) => fill(outcome, problem(failure.message));
  const source = () => tableName.value && quoteName(...tableName.value.split("."));
  let columns = [];
  /** @type {Argument[]} */
  let parts = [];
  const draw = () =>
    fill(
      list,
      parts.map((part) => part.element),
    );
  const add = (type) => {
    const part = argument(type, columns, () => {
      parts = parts.filter((other) => other !== part);
      draw();
    });
    parts.push(part);
  };
  const chooseTable = async () => {
    const empty = source() && (await execute(`SELECT * FROM ${source()} t LIMIT 0`));
    if (empty?.error) throw new Error(empty.error);
    columns = empty
      ? empty.columns.map(({ label, type }) => ({ name: label.replace(/^t\./, ""), type }))
      : [];
    parts = [];
    parameterTypes(entry.signatures).forEach(add);
    draw();
  };
  const submit = (event) => {
    event.preventDefault();
    if (outcome.hasAttribute("aria-busy")) return;
    const onNews = ({ id }) => {
      cancel.hidden = false;
      cancel.onclick = () => call("cancel", { id });
    };
    load(outcome, () =>
      preview(
        entry,
        parts.map((part) => part.read()),
        source(),
        onNews,
      ).finally(() => (cancel.hidden = true)),
    );
  };
  const addArgument = () => {
    add("string");
    draw();
  };
  chooseTable();
  tableNames().then(
    (names) =>
      tableName.append(
        ...names.map((name) => h("option", { value: name }, `The first ${ROWS} rows of ${name}`)),
      ),
    fail,
  );
  return h(
    "form.stack",
    { onsubmit: submit },
    h("div.row", field("Try it on", tableName)),
    list,
    h(
      "div.row",
      h("button.primary", { type: "submit" }, "Preview"),
      h("button", { onclick: addArgument }, "Add an argument"),
      cancel,
    ),
    outcome,
  );
}

/** As `database.table`. */
async function tableNames() {
  const first = (rows) => rows.map((row) => Object.values(row)[0]);
  const names = [];
  for (const database of first(await query("SHOW DATABASES"))) {
    names.push(
      ...first(await query(`SHOW TABLES IN ${quoteName(database)}`)).map(
        (table) => `${database}.${table}`,
      ),
    );
  }
  return names;
}

/** @param {string} type @param {{name: string, type: string}[]} columns @param {() => void} remove @returns {Argument} */
function argument(type, columns, remove) {
  const own = /^(any|array|map|struct|union)/.test(type) ? EXPRESSION : type;
  const kinds = [...new Set([...(columns.length ? [COLUMN] : []), own, ...TYPES, EXPRESSION])];
  const fitting = columns.find((each) => each.type === type);
  const kind = h(
    "select",
    { "aria-label": "Type", onchange: () => update() },
    kinds.map((each) => h("option", each)),
  );
  const value = h("input.grow", { name: "value", "aria-label": "Value", spellcheck: "false" });
  const column = h(
    "select.grow",
    { "aria-label": "Column" },
    columns.map((each) => h("option", { selected: each === fitting }, each.name)),
  );
  const isNull = h("input", { type: "checkbox", onchange: () => update() });
  const update = () => {
    column.hidden = kind.value !== COLUMN;
    value.hidden = isNull.parentElement.hidden = !column.hidden;
    value.disabled = isNull.checked;
    value.placeholder = HINTS[kind.value] ?? "";
  };
  const read = () => {
    if (kind.value === COLUMN) return { sql: quoteName(column.value), parameters: [] };
    if (kind.value === EXPRESSION)
      return { sql: isNull.checked ? "NULL" : `(${value.value})`, parameters: [] };
    return isNull.checked
      ? { sql: `CAST(NULL AS ${kind.value})`, parameters: [] }
      : { sql: `CAST(? AS ${kind.value})`, parameters: [value.value] };
  };
  const element = h(
    "div.row",
    kind,
    value,
    column,
    h("label.check", isNull, "NULL"),
    h("button.quiet", { onclick: remove }, "Remove"),
  );
  update();
  return { element, read };
}

/**
 * Shows the arguments beside the result, so that a value that its type could not hold shows as NULL.
 *
 * @param {Entry} entry @param {{sql: string, parameters: string[]}[]} parts @param {string} table quoted, or empty
 * @param {(result: import("./api.js").Result) => void} onNews
 */
async function preview(entry, parts, table, onNews) {
  const name = `console_preview_${++previews}`;
  const invocation = `${name}(${parts.map((part) => part.sql).join(", ")})`;
  const shown = entry.kind === "SCALAR" ? parts : [];
  const items = [
    ...shown.map((part, index) => `${part.sql} AS argument_${index + 1}`),
    entry.kind === "TABLE" ? invocation : `${invocation} AS result`,
  ];
  const from = table && ` FROM (SELECT * FROM ${table} LIMIT ${ROWS}) first_rows`;
  const parameters = [...shown, ...parts].flatMap((part) => part.parameters);
  await query(`CREATE TEMPORARY FUNCTION ${name} ${entry.clause}`, ...entry.parameters);
  try {
    const result = await execute(`SELECT ${items.join(", ")}${from}`, {
      parameters,
      rows: MOST_RESULTS,
      onNews,
    });
    const cut = result.more ? [`Only the first ${result.rows.length} rows are shown.`] : [];
    return [
      warnings([...result.warnings, ...cut]),
      result.error === null
        ? resultTable(result)
        : problem(result.error.replaceAll(name, () => entry.name)),
    ];
  } finally {
    await query(`DROP TEMPORARY FUNCTION ${name}`);
  }
}
