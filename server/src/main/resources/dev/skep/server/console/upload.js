// Upload jars, see their functions, try one, and register it.

import { queryAside, sum, uploadJar } from "./api.js";
import { fill, h } from "./dom.js";
import { plural, words } from "./format.js";
import { previewForm } from "./preview.js";
import { registerForm } from "./register.js";
import { badge, card, empty, facts, load, notify, pageHead, problem, warnings } from "./widgets.js";

/** @typedef {import("./api.js").Row} Row */
/** @typedef {import("./api.js").Session} Session */
/** @typedef {Row & import("./candidate.js").Candidate} Entry with a row of DESCRIBE JAR */

const SIDE = "upload";
const query = queryAside(SIDE);

/** @param {File} file */
const pathOf = (file) => `/console/${file.name.replace(/[^\p{L}\p{N}._+-]/gu, "_")}`;

/** @param {Session} session */
export function uploadPage(session) {
  const contents = h("div.stack");
  const status = h(
    "span.muted",
    "Choose a jar together with the jars that it needs. Nobody else sees them until a function is registered.",
  );
  const take = (files) => {
    if (!files.length || contents.hasAttribute("aria-busy")) return;
    fill(status, files.map((file) => file.name).join(", "));
    const stop = new AbortController();
    const progress = h("progress", { value: 0, max: sum(files, "size"), "aria-label": "Sent" });
    const cancel = () => stop.abort(new Error("The upload was cancelled."));
    fill(
      contents,
      h(
        "div.row",
        progress,
        "Uploading, and looking for functions…",
        h("button.small", { onclick: cancel }, "Cancel"),
      ),
    );
    load(contents, async () => {
      const entries = await survey(files, stop.signal, (bytes) => (progress.value = bytes));
      return [chooser(session, entries), lendButton(files)];
    });
  };
  const input = h("input", {
    type: "file",
    accept: ".jar",
    multiple: true,
    onchange: () => {
      take([...input.files]);
      // So that the same file can be chosen again after a rebuild.
      input.value = "";
    },
  });
  const drop = (event) => {
    event.preventDefault();
    take([...event.dataTransfer.files]);
  };
  const zone = h(
    "label.drop",
    { ondragover: (event) => event.preventDefault(), ondrop: drop },
    input,
    h("strong", "Drop jars here, or browse"),
    status,
  );
  return h("div.stack", pageHead("Upload"), zone, contents);
}

/** @param {File[]} files */
function lendButton(files) {
  const lend = async () => {
    for (const file of files) await uploadJar(file, pathOf(file));
    notify("The jars are in the SQL page's session, for CREATE TEMPORARY FUNCTION.");
  };
  const onclick = () => lend().catch((failure) => notify(failure.message, "bad"));
  return h("div.row", h("button", { onclick }, "Use these jars on the SQL page"));
}

/**
 * @param {File[]} files @param {AbortSignal} signal @param {(bytes: number) => void} onSent
 * @returns {Promise<Entry[]>}
 */
async function survey(files, signal, onSent) {
  // Any other jar would lend these its classes, which a registered function then lacks.
  await query("DELETE JARS");
  const sources = [];
  for (const [index, file] of files.entries()) {
    const source = `upload:${pathOf(file)}`;
    if (sources.includes(source)) throw new Error(`Two of the files are named ${file.name}.`);
    const before = sum(files.slice(0, index), "size");
    await uploadJar(file, pathOf(file), {
      side: SIDE,
      signal,
      onSent: (bytes) => onSent(before + bytes),
    });
    sources.push(source);
  }
  const clause = `AS ? USING ${sources.map(() => "JAR ?").join(", ")}`;
  const entries = [];
  for (const source of sources) {
    const jars = [source, ...sources.filter((other) => other !== source)];
    const rows = await query("DESCRIBE JAR ?", source);
    signal.throwIfAborted();
    const common = { side: SIDE, noun: "FUNCTION", clause };
    entries.push(...rows.map((row) => ({ ...row, ...common, parameters: [row.class, ...jars] })));
  }
  return entries;
}

/** @param {Session} session @param {Entry[]} entries */
function chooser(session, entries) {
  if (!entries.length) return empty("No class in there is a function.");
  const panel = h("div.stack");
  const show = (entry) =>
    fill(
      panel,
      about(entry),
      !entry.problem && [
        card("Preview", previewForm(entry)),
        card("Register", registerForm(session, entry)),
      ],
    );
  const first = entries.find((entry) => !entry.problem) ?? entries[0];
  const options = entries.map((entry) =>
    h(
      "label.option",
      h("input", {
        type: "radio",
        name: "function",
        checked: entry === first,
        onchange: () => show(entry),
      }),
      h("span.name", entry.name || entry.class.split(".").at(-1)),
      entry.problem ? badge("unusable", "bad") : badge(words(entry.kind)),
    ),
  );
  show(first);
  const title = plural(entries.filter((entry) => !entry.problem).length, "function");
  return h(
    "div.split",
    card(
      title,
      h("div.options", { role: "radiogroup", "aria-label": "Functions in the jar" }, options),
    ),
    panel,
  );
}

/** @param {Entry} entry */
function about(entry) {
  const lacks = entry.missing
    ? [`It refers to classes that none of the jars has: ${entry.missing}`]
    : [];
  return card(
    h("span.code", entry.name || entry.class),
    facts({
      Description: entry.description,
      Signatures: entry.problem ? "" : entry.signatures || "Decided for each call",
      Class: `${entry.class} (Java ${entry.java})`,
    }),
    warnings(lacks),
    entry.problem !== "" && problem(entry.problem),
  );
}
