// Calls two functions on the same rows, and shows where they differ.

import { queryWith, quoteName } from "./api.js";
import { h } from "./dom.js";
import { count } from "./format.js";
import { actionForm, field, pageHead, table, tiles, valueCell } from "./widgets.js";

export function comparePage() {
  const [first, second] = ["first", "second"].map((name) =>
    h("input", { name, required: true, spellcheck: "false", placeholder: "name or name@version" }),
  );
  const quoted = (input) => quoteName(...input.value.trim().split("."));
  const { element, read } = rowsField();
  const form = actionForm(
    "Compare",
    [h("div.row", field("First function", first), field("Second function", second)), element],
    (onNews) => compare([quoted(first), quoted(second)], read(), ["First", "Second"], { onNews }),
  );
  return h("div.stack", pageHead("Compare"), h("section.card", form));
}

/** Asks for the query that gives the arguments. */
export function rowsField() {
  const text = h("textarea.code", {
    name: "rows",
    required: true,
    spellcheck: "false",
    placeholder: "SELECT amount, 19 FROM orders",
  });
  return {
    element: field("A query whose columns are the arguments", text),
    read: () => text.value.replace(/[\s;]+$/, ""),
  };
}

/**
 * @param {string[]} functions the two names, as SQL @param {string} rows a query
 * @param {string[]} titles for the two @param {object} options as for `execute`
 */
export async function compare(functions, rows, titles, options) {
  const sql = `COMPARE FUNCTIONS ${functions.join(", ")} ON (${rows}\n)`;
  const items = await queryWith(options, sql);
  const tile = (label, item, note) => {
    const found = items.find((each) => each.item === item);
    return [label, count(found?.row_count ?? 0), found && note?.(found)];
  };
  const both = ({ first, second }) => [
    h("div", `${titles[0]}: ${first}`),
    h("div", `${titles[1]}: ${second}`),
  ];
  const examples = items.filter(({ item }) => item === "difference" || item === "failure");
  const columns = Object.entries({ arguments: "Arguments", first: titles[0], second: titles[1] }).map(
    ([key, title]) => ({ title, cell: (example) => valueCell(example[key], title) }),
  );
  return [
    tiles([
      tile("Agree", "agree"),
      tile("Differ", "differ"),
      tile("Fail", "fail", both),
      tile("All rows", "cost", both),
    ]),
    examples.length > 0 && h("div.result", table("Examples", columns, examples)),
  ];
}
