// Tries a new function, as a temporary one, on typed values or on a table's first rows.

import { execute, names, queryAside, quoteName } from "./api.js";
import { onTrial } from "./candidate.js";
import { fill, h } from "./dom.js";
import { actionForm, field, notify, resultTable, warnings } from "./widgets.js";

/** @typedef {import("./candidate.js").Candidate} Entry */
/** @typedef {{element: HTMLElement, read: () => {sql: string, parameters: string[]}}} Argument */

const ROWS = 20;
const MOST_RESULTS = 200;
const TYPES = [
  "string",
  "int",
  "bigint",
  "double",
  "decimal",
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

/** A type that names no size gets one that holds the value whole. @param {string} type @param {string} value */
function sized(type, value) {
  if (type === "varchar" || type === "char") return `${type}(${Math.max(1, [...value].length)})`;
  if (type !== "decimal") return type;
  const digits = /^[+-]?0*(\d*)\.?(\d*)$/.exec(value.trim());
  if (!digits) throw new Error(`Write the decimal ${value} in plain digits, such as 12.50.`);
  const [, whole, fraction] = digits;
  return `decimal(${Math.max(1, whole.length + fraction.length)},${fraction.length})`;
}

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
  const fail = (failure) => notify(failure.message, "bad");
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
    const empty =
      source() && (await execute(`SELECT * FROM ${source()} t LIMIT 0`, { side: entry.side }));
    if (empty?.error) throw new Error(empty.error);
    columns = empty
      ? empty.columns.map(({ label, type }) => ({ name: label.replace(/^t\./, ""), type }))
      : [];
    parts = [];
    parameterTypes(entry.signatures).forEach(add);
    draw();
  };
  const addArgument = () => {
    add("string");
    draw();
  };
  chooseTable();
  tableNames(entry.side).then(
    (tables) =>
      tableName.append(
        ...tables.map((name) => h("option", { value: name }, `The first ${ROWS} rows of ${name}`)),
      ),
    fail,
  );
  return actionForm(
    "Preview",
    [h("div.row", field("Try it on", tableName)), list],
    async (onNews) => {
      const values = parts.map((part) => part.read());
      return onTrial(entry, (name) => preview(entry, name, values, source(), onNews));
    },
    h("button", { onclick: addArgument }, "Add an argument"),
  );
}

/** As `database.table`. @param {string} side */
async function tableNames(side) {
  const query = queryAside(side);
  const found = [];
  for (const database of names(await query("SHOW DATABASES"))) {
    const tables = names(await query(`SHOW TABLES IN ${quoteName(database)}`));
    found.push(...tables.map((table) => `${database}.${table}`));
  }
  return found;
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
      ? { sql: `CAST(NULL AS ${sized(kind.value, "")})`, parameters: [] }
      : { sql: `CAST(? AS ${sized(kind.value, value.value)})`, parameters: [value.value] };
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
 * @param {Entry} entry @param {string} name of the temporary function
 * @param {{sql: string, parameters: string[]}[]} parts @param {string} table quoted, or empty
 * @param {(result: import("./api.js").Result) => void} onNews
 */
async function preview(entry, name, parts, table, onNews) {
  const invocation = `${name}(${parts.map((part) => part.sql).join(", ")})`;
  const shown = entry.kind === "SCALAR" ? parts : [];
  const items = [
    ...shown.map((part, index) => `${part.sql} AS argument_${index + 1}`),
    entry.kind === "TABLE" ? invocation : `${invocation} AS result`,
  ];
  const from = table && ` FROM (SELECT * FROM ${table} LIMIT ${ROWS}) first_rows`;
  const parameters = [...shown, ...parts].flatMap((part) => part.parameters);
  const result = await execute(`SELECT ${items.join(", ")}${from}`, {
    parameters,
    rows: MOST_RESULTS,
    side: entry.side,
    onNews,
  });
  if (result.error !== null) throw new Error(result.error);
  const cut = result.more ? [`Only the first ${result.rows.length} rows are shown.`] : [];
  return [warnings([...result.warnings, ...cut]), resultTable(result)];
}
