// Write a function in SQL, Python or Java, try it, and register it.

import { queryAside, quoteName } from "./api.js";
import { onTrial } from "./candidate.js";
import { codeBox } from "./code.js";
import { fill, h } from "./dom.js";
import { previewForm } from "./preview.js";
import { registerForm } from "./register.js";
import { actionForm, card, facts, pageHead } from "./widgets.js";

const SIDE = "inline";
const HEAD =
  /^\s*CREATE\s+(?:OR\s+REPLACE\s+)?(?:TEMPORARY\s+)?((?:AGGREGATE\s+)?FUNCTION)\s+(\w+)(?![\w.])/i;
const EXAMPLES = {
  SQL: `CREATE FUNCTION with_tax(amount double, rate double) RETURNS double
RETURN round(amount * (1 + rate / 100), 2)`,
  Python: `CREATE FUNCTION initials(name string) RETURNS string LANGUAGE PYTHON HANDLER 'initials' AS $$
def initials(name):
    return "".join(word[0] for word in name.split())
$$`,
  Java: `CREATE FUNCTION shout LANGUAGE JAVA AS $$
import dev.skep.sdk.Scalar;

public class Shout {
  @Scalar(name = "shout")
  public static String of(String text) { return text.toUpperCase() + "!"; }
}
$$`,
};

/** @param {import("./api.js").Session} session */
export function inlinePage(session) {
  const draft = `skep.function.${session.user}`;
  const { element, editor } = codeBox("Function", sessionStorage.getItem(draft) ?? EXAMPLES.SQL, {
    "Ctrl-Enter": () => form.requestSubmit(),
    "Cmd-Enter": () => form.requestSubmit(),
  });
  const checked = h("div.stack");
  const check = async () => {
    const text = editor.getValue();
    fill(checked);
    const candidate = await examine(session, text);
    // What is registered must be what the editor shows.
    if (text !== editor.getValue()) return;
    fill(
      checked,
      card(
        h("span.code", candidate.name),
        facts({ Signatures: candidate.signatures || "Decided for each call" }),
      ),
      card("Preview", previewForm(candidate)),
      card("Register", registerForm(session, candidate)),
    );
  };
  const examples = Object.entries(EXAMPLES).map(([language, text]) =>
    h("button.quiet", { onclick: () => editor.setValue(text) }, `Example in ${language}`),
  );
  const form = actionForm("Check", element, check, examples);
  editor.on("change", () => {
    fill(checked);
    sessionStorage.setItem(draft, editor.getValue());
  });
  return h("div.stack", pageHead("Write a function"), form, checked);
}

/** @param {import("./api.js").Session} session @param {string} text */
async function examine(session, text) {
  const head = HEAD.exec(text);
  if (!head) throw new Error("Begin with CREATE FUNCTION and a name without a database.");
  const query = queryAside(SIDE);
  // The head's line breaks stay, so that errors name the editor's lines.
  const clause = head[0].replace(/[^\n]/g, "") + text.slice(head[0].length);
  const candidate = { name: head[2], side: SIDE, noun: head[1], clause, parameters: [] };
  await query(`USE ${quoteName(session.database)}`);
  return onTrial(candidate, async (name) => {
    const [{ kind, signatures }] = await query("SHOW FUNCTION DETAILS LIKE ?", name);
    return { ...candidate, kind, signatures: signatures.replaceAll(name, candidate.name) };
  });
}
