// What depends on each function, and who last called it.

import { query, quoteName } from "./api.js";
import { fill, h } from "./dom.js";
import { ago, NONE } from "./format.js";
import { empty, facts, functionHref, load, matches, pageHead, searchBox, table } from "./widgets.js";

/** @param {import("./api.js").Row} use a row of SHOW FUNCTION USAGE */
const lastCall = (use) =>
  use.last_called_by === null ? "never" : `by ${use.last_called_by}, ${ago(use.last_called_at)}`;

/** @param {string} name as `database.name` */
export async function usageFacts(name) {
  const [use] = await query(`SHOW FUNCTION USAGE ${quoteName(...name.split("."))}`);
  return facts({
    "In views": use.views || "none",
    "In functions": use.functions || "none",
    "Last called": lastCall(use),
  });
}

export function usagePage() {
  const search = searchBox("Search functions, views and users");
  const content = h("section.card");
  const columns = [
    {
      title: "Function",
      style: "tight",
      cell: (use) => h("a.name", { href: functionHref(use.function) }, use.function),
    },
    { title: "In views", cell: (use) => use.views || NONE },
    { title: "In functions", cell: (use) => use.functions || NONE },
    { title: "Last called", style: "tight", cell: lastCall },
  ];
  load(content, async () => {
    const uses = await query("SHOW FUNCTION USAGE");
    const draw = () => {
      const found = uses.filter((use) => matches(search, ...Object.values(use)));
      return found.length ? table("Usage", columns, found) : empty("No function was found.");
    };
    search.addEventListener("input", () => fill(content, draw()));
    return draw();
  });
  return h("div.stack", pageHead("Usage", search), content);
}
