// Databases, their tables, and a table's columns and partitions, in every attached catalog.

import { execute, names, query, quoteName } from "./api.js";
import { fill, h } from "./dom.js";
import { count, words } from "./format.js";
import {
  actionForm,
  badge,
  card,
  empty,
  load,
  matches,
  pageHead,
  resultTable,
  searchBox,
  table,
  warnings,
} from "./widgets.js";

const MOST_SHOWN = 500;
const FIRST_ROWS = 100;

/** @param {string[]} parts */
const href = (...parts) => `#data/${encodeURIComponent(parts.join("."))}`;

/** @param {import("./api.js").Session} session @param {string} place a database, or `database.table` */
export function dataPage(session, place = session.database) {
  const [database, name] = place.split(".");
  const search = searchBox(name ? "Search partitions" : "Search tables");
  const databases = h("div.options");
  const content = h("div.stack");
  load(databases, async () => {
    const rows = await query("SHOW DATABASES");
    const link = (each) =>
      h("a.option", { href: href(each), "aria-current": each === database && "true" }, each);
    return [warnings(rows.warnings), names(rows).map(link)];
  });
  load(content, () => (name ? tableCards(database, name, search) : tablesCard(database, search)));
  return h(
    "div.stack",
    pageHead(place, search),
    h("div.split", card("Databases", databases), content),
  );
}

/** A card of the rows that match the search, as far as a page can show them. */
function searchCard(title, columns, rows, search) {
  const element = h("div");
  const total = `${rows.more ? "the first " : ""}${count(rows.length)}`;
  const draw = () => {
    const found = rows.filter((row) => matches(search, ...Object.values(row)));
    const shown = found.slice(0, MOST_SHOWN);
    return fill(
      element,
      card(
        [title, h("small", `${count(shown.length)} of ${total}`)],
        shown.length ? table(title, columns, shown) : empty("None was found."),
      ),
    );
  };
  search.addEventListener("input", draw);
  return draw();
}

/** @param {string} database @param {HTMLInputElement} search */
async function tablesCard(database, search) {
  const columns = [
    {
      title: "Name",
      style: "wide",
      cell: (row) => h("a.name", { href: href(database, row.tab_name) }, row.tab_name),
    },
    { title: "Kind", style: "tight", cell: (row) => badge(words(row.table_type)) },
  ];
  const rows = await query(`SHOW EXTENDED TABLES IN ${quoteName(database)}`);
  return searchCard("Tables", columns, rows, search);
}

/** @param {string} database @param {string} name @param {HTMLInputElement} search */
async function tableCards(database, name, search) {
  const quoted = quoteName(database, name);
  // After all the columns, DESCRIBE repeats the partition's under a heading.
  const described = await query(`DESCRIBE ${quoted}`);
  const heading = described.findIndex((row) => !row.col_name);
  const keys = heading < 0 ? [] : names(described.slice(heading));
  const columns = [
    {
      title: "Name",
      style: "tight code",
      cell: (row) => [row.col_name, " ", keys.includes(row.col_name) && badge("partition")],
    },
    { title: "Type", style: "code", cell: (row) => row.data_type },
    { title: "Comment", cell: (row) => row.comment },
  ];
  const partitions = h("div");
  search.hidden = !keys.length;
  if (keys.length) {
    const column = { title: "Partition", style: "code", cell: (row) => row.partition };
    load(partitions, async () =>
      searchCard("Partitions", [column], await query(`SHOW PARTITIONS ${quoted}`), search),
    );
  }
  const firstRows = async (onNews) => {
    const result = await execute(`SELECT * FROM ${quoted} LIMIT ${FIRST_ROWS}`, { onNews });
    if (result.error !== null) throw new Error(result.error);
    return resultTable(result);
  };
  return [
    card("Columns", table("Columns", columns, heading < 0 ? described : described.slice(0, heading))),
    card("Rows", actionForm(`Show the first ${FIRST_ROWS}`, null, firstRows)),
    partitions,
  ];
}
