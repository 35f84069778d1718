// Upload jars, see their functions, try one, and register it.

import { query, quoteName, uploadJar } from "./api.js";
import { fill, h } from "./dom.js";
import { plural, words } from "./format.js";
import { previewForm } from "./preview.js";
import {
  badge,
  card,
  confirmThen,
  empty,
  field,
  functionHref,
  load,
  notify,
  pageHead,
  problem,
  warnings,
} from "./widgets.js";

/** @typedef {import("./api.js").Row} Row */
/** @typedef {import("./api.js").Session} Session */
/**
 * A row of DESCRIBE JAR, with the clause that makes a function of it and that clause's parameters.
 *
 * @typedef {Row & {clause: string, parameters: string[]}} Entry
 */

const FOLDER = "/console/";

/** @param {Session} session */
export function uploadPage(session) {
  const contents = h("div");
  const status = h(
    "span.muted",
    "Choose a jar together with the jars that it needs. Nobody else sees them until a function is registered.",
  );
  const take = (files) => {
    if (!files.length || contents.hasAttribute("aria-busy")) return;
    fill(status, files.map((file) => file.name).join(", "));
    fill(contents, empty("Uploading, and looking for functions…"));
    load(contents, async () => chooser(session, await survey(files)));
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

/** @param {File[]} files @returns {Promise<Entry[]>} */
async function survey(files) {
  // Those of the last upload would lend their classes to these.
  for (const { resource } of await query("LIST JARS")) {
    if (resource.startsWith(`upload:${FOLDER}`)) await query("DELETE JAR ?", resource);
  }
  const sources = [];
  for (const file of files) {
    const path = FOLDER + file.name.replace(/[^\p{L}\p{N}._+-]/gu, "_");
    if (sources.includes(`upload:${path}`))
      throw new Error(`Two of the files are named ${file.name}.`);
    await uploadJar(file, path);
    sources.push(`upload:${path}`);
  }
  const clause = `AS ? USING ${sources.map(() => "JAR ?").join(", ")}`;
  const entries = [];
  for (const source of sources) {
    const jars = [source, ...sources.filter((other) => other !== source)];
    const rows = await query("DESCRIBE JAR ?", source);
    entries.push(...rows.map((row) => ({ ...row, clause, parameters: [row.class, ...jars] })));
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
  const fact = (label, text) => text !== "" && [h("dt", label), h("dd", h("pre", text))];
  const facts = h(
    "dl.facts",
    fact("Description", entry.description),
    !entry.problem && fact("Signatures", entry.signatures || "Decided for each call"),
    fact("Class", `${entry.class} (Java ${entry.java})`),
  );
  const lacks = entry.missing
    ? [`It refers to classes that none of the jars has: ${entry.missing}`]
    : [];
  return card(
    h("span.code", entry.name || entry.class),
    facts,
    warnings(lacks),
    entry.problem !== "" && problem(entry.problem),
  );
}

/** @param {Session} session @param {Entry} entry */
function registerForm(session, entry) {
  if (session.role !== "ADMIN") {
    return h(
      "p.muted",
      "Only an admin can register a function for everyone. The jar is in your session, for CREATE TEMPORARY FUNCTION on the SQL page.",
    );
  }
  const database = h("select", { name: "database" }, h("option", session.database));
  const name = h("input", { name: "name", value: entry.name, required: true, spellcheck: "false" });
  const outcome = h("div");
  const fail = (failure) => fill(outcome, problem(failure.message));
  query("SHOW DATABASES").then((rows) => {
    const names = rows
      .map((row) => Object.values(row)[0])
      .filter((each) => each !== session.database);
    database.append(...names.map((each) => h("option", each)));
  }, fail);
  const register = async () => {
    const full = `${database.value}.${name.value.trim().toLowerCase()}`;
    const create = async (verb) => {
      const done = await query(
        `${verb} FUNCTION ${quoteName(database.value, name.value.trim())} ${entry.clause}`,
        ...entry.parameters,
      );
      notify(`${full} is registered.`);
      done.warnings.forEach((warning) => notify(warning, "busy"));
      location.hash = functionHref(full);
    };
    fill(outcome);
    const taken = (await query("SHOW FUNCTION DETAILS")).find((each) => each.name === full);
    if (!taken) return create("CREATE");
    const text = `It is at version ${taken.version}, by ${taken.changed_by}. Every connection uses the new version from its next statement. You can roll it back.`;
    confirmThen({ title: `Replace ${full}?`, text, verb: "Replace" }, () =>
      create("CREATE OR REPLACE").catch(fail),
    );
  };
  const submit = (event) => {
    event.preventDefault();
    register().catch(fail);
  };
  return h(
    "form.stack",
    { onsubmit: submit },
    h(
      "div.row.bottom",
      field("Database", database),
      field("Name", name),
      h("button.primary", { type: "submit" }, "Register"),
    ),
    outcome,
  );
}
