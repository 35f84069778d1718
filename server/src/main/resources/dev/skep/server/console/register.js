// Registers a function, and shows what will change before it replaces another.

import { names, query, queryAside, quoteName } from "./api.js";
import { onTrial } from "./candidate.js";
import { compare, rowsField } from "./compare.js";
import { h } from "./dom.js";
import { words } from "./format.js";
import { usageFacts } from "./usage.js";
import { actionForm, confirmThen, facts, field, functionHref, notify, warnings } from "./widgets.js";

/** @typedef {import("./candidate.js").Candidate} Candidate */

/** @param {import("./api.js").Session} session @param {Candidate} candidate */
export function registerForm(session, candidate) {
  if (session.role !== "ADMIN") {
    return h("p.muted", "Only an admin can register a function for everyone.");
  }
  const database = h("select", { name: "database" }, h("option", session.database));
  const name = h("input", {
    name: "name",
    value: candidate.name,
    required: true,
    spellcheck: "false",
  });
  query("SHOW DATABASES").then(
    (rows) => {
      const others = names(rows).filter((each) => each !== session.database);
      database.append(...others.map((each) => h("option", each)));
    },
    (failure) => notify(failure.message, "bad"),
  );
  const register = async () => {
    const parts = [database.value, name.value.trim().toLowerCase()];
    const full = parts.join(".");
    const create = async (verb) => {
      const done = await queryAside(candidate.side)(
        `${verb} ${candidate.noun} ${quoteName(...parts)} ${candidate.clause}`,
        ...candidate.parameters,
      );
      notify(`${full} is registered.`);
      done.warnings.forEach((warning) => notify(warning, "busy"));
      location.hash = functionHref(full);
    };
    const taken = (await query("SHOW FUNCTION DETAILS")).find((each) => each.name === full);
    if (!taken) return create("CREATE");
    const text = `It is at version ${taken.version}, by ${taken.changed_by}. Every connection uses the new version from its next statement. You can roll it back.`;
    const details = [
      changes(taken, candidate),
      await usageFacts(full),
      taken.kind === "SCALAR" && candidate.kind === "SCALAR" && compareForm(parts, candidate),
    ];
    return confirmThen({ title: `Replace ${full}?`, text, verb: "Replace", details }, () =>
      create("CREATE OR REPLACE"),
    );
  };
  return actionForm(
    "Register",
    h("div.row", field("Database", database), field("Name", name)),
    register,
  );
}

/** @param {import("./api.js").Row} current @param {Candidate} candidate */
function changes(current, candidate) {
  const [before, after] = [current, candidate].map(({ signatures }) =>
    signatures ? signatures.split("\n").map((line) => line.slice(line.indexOf("("))) : [],
  );
  const shown = (kind, signatures) =>
    `${words(kind)}\n${signatures.join("\n") || "with types that are decided for each call"}`;
  const lost = after.length ? before.filter((each) => !after.includes(each)) : [];
  return [
    facts({ Now: shown(current.kind, before), Afterwards: shown(candidate.kind, after) }),
    warnings(lost.map((each) => `The signature ${each} goes away.`)),
  ];
}

/** @param {string[]} parts the current function's database and name @param {Candidate} candidate */
function compareForm(parts, candidate) {
  const { side } = candidate;
  const { element, read } = rowsField();
  return actionForm("Compare first", element, async (onNews) => {
    await queryAside(side)(`USE ${quoteName(parts[0])}`);
    return onTrial(candidate, (name) =>
      compare([quoteName(...parts), name], read(), ["Now", "Afterwards"], { side, onNews }),
    );
  });
}
