// A box for SQL, with line numbers, highlighting and completion. index.html loads CodeMirror.

import { names, query, quoteName } from "./api.js";
import { h } from "./dom.js";
import { notify } from "./widgets.js";

const MOST_DESCRIBED = 10;

/** @param {string} label @param {string} value @param {Record<string, () => void>} keys by CodeMirror's names */
export function codeBox(label, value, keys = {}) {
  const element = h("div.editor");
  const editor = CodeMirror(element, {
    value,
    mode: "text/x-hive",
    lineNumbers: true,
    smartIndent: false,
    screenReaderLabel: label,
    // Tab is left to the browser, so that the keyboard can leave the box.
    extraKeys: { Tab: false, "Shift-Tab": false, "Ctrl-Space": complete, ...keys },
  });
  editor.getInputField().dataset.start = "";
  // It can measure its lines only once it is on show.
  new ResizeObserver(() => editor.refresh()).observe(element);
  return { element, editor };
}

/** Offers keywords, functions, the database's tables, and the columns of those in the text. */
function complete(editor) {
  const offer = async () => {
    const listings = await Promise.all([query("SHOW TABLES"), query("SHOW FUNCTIONS")]);
    const [own, functions] = listings.map(names);
    const text = editor.getValue().toLowerCase();
    const written = new Set(text.match(/\w+/g));
    const qualified = [...text.matchAll(/(?:from|join)\s+(\w+\.\w+)/g)].map((match) => match[1]);
    const used = new Set([...own.filter((name) => written.has(name)), ...qualified]);
    const tables = Object.fromEntries([...functions, ...own].map((name) => [name, []]));
    for (const name of [...used].slice(0, MOST_DESCRIBED)) {
      // A name that is still being typed is no table yet.
      tables[name] = await query(`SHOW COLUMNS IN ${quoteName(...name.split("."))}`).then(
        names,
        () => [],
      );
      tables[name].forEach((column) => (tables[column] ??= []));
    }
    editor.showHint({ hint: CodeMirror.hint.sql, tables });
  };
  offer().catch((failure) => notify(failure.message, "bad"));
}
