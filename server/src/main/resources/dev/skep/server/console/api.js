// The way to the server. All that a page shows or changes is a statement, as from any other client.

/** @typedef {{label: string, type: string}} Column */
/**
 * @typedef {object} Result
 * @property {string} id
 * @property {string} state
 * @property {number} progress
 * @property {Column[]} columns
 * @property {(string|null)[][]} rows
 * @property {boolean} more whether there are further rows than these
 * @property {number} updateCount
 * @property {string[]} warnings
 * @property {string|null} error
 */
/** @typedef {Record<string, any>} Row */
/** @typedef {{id: string, user: string, role: string, database: string, version: string}} Session */

// Each tab has a session of its own. Unlike a cookie, the token reaches no other port of this host.
const TOKEN = "skep.token";
const ATTEMPT = "skep.attempt";
const ALL_ROWS = 100000;

/** @param {string} path @param {BodyInit} body @param {RequestInit} options */
async function post(path, body, options = {}) {
  const token = sessionStorage.getItem(TOKEN);
  const response = await fetch(`api/${path}`, {
    method: "POST",
    headers: { "X-Skep-Console": token ?? "none" },
    body,
    ...options,
  }).catch(() => {
    throw new Error("The server does not answer.");
  });
  if (response.ok) return response;
  const { error } = await response
    .json()
    .catch(() => ({ error: `The server answered ${response.status}.` }));
  if (response.status === 401 && token && token === sessionStorage.getItem(TOKEN)) {
    sessionStorage.removeItem(TOKEN);
    dispatchEvent(new CustomEvent("signed-out", { detail: error }));
  }
  throw new Error(error);
}

/** @param {string} name @param {object} body @param {RequestInit} [options] */
export async function call(name, body = {}, options) {
  return (await post(name, JSON.stringify(body), options)).json();
}

export const isSignedIn = () => sessionStorage.getItem(TOKEN) !== null;

/** @param {object} proof a user and password, `kerberos`, or a provider's code */
export async function signIn(proof) {
  sessionStorage.setItem(TOKEN, (await call("sign-in", proof)).token);
}

/** Leaves for the OpenID Connect provider, which sends the browser back with a code. */
export async function visitProvider() {
  const attempt = await call("provider", { page: location.origin + location.pathname });
  sessionStorage.setItem(ATTEMPT, JSON.stringify({ attempt, hash: location.hash }));
  location.assign(attempt.url);
}

/** Finishes that. Only the tab that began a sign-in knows its state. @param {URLSearchParams} answer */
export async function returnFromProvider(answer) {
  const { attempt, hash = "" } = JSON.parse(sessionStorage.getItem(ATTEMPT) ?? "{}");
  sessionStorage.removeItem(ATTEMPT);
  history.replaceState(null, "", location.pathname + hash);
  if (answer.get("state") !== attempt?.state) throw new Error("This tab did not begin that sign-in.");
  if (!answer.has("code")) throw new Error(`The provider answered ${answer.get("error")}.`);
  await signIn({ attempt, code: answer.get("code") });
}

export async function signOut() {
  await call("sign-out").finally(() => sessionStorage.clear());
}

/**
 * Runs a statement until it ends or has given enough rows. Its failure is in the result.
 *
 * @param {string} sql
 * @param {{parameters?: (string|null)[], rows?: number, keep?: boolean, onNews?: (result: Result) => void}} options
 *     `keep` leaves it open, for a download
 * @returns {Promise<Result>}
 */
export async function execute(
  sql,
  { parameters = [], rows = ALL_ROWS, keep = false, onNews } = {},
) {
  let result = await call("execute", { sql, parameters, rows, keep });
  while (!result.done) {
    onNews?.(result);
    const news = await call("poll", { id: result.id, keep });
    result = { ...news, rows: result.rows.concat(news.rows) };
  }
  return result;
}

/**
 * A statement's rows by their columns' labels. Throws its failure.
 *
 * @param {string} sql @param {(string|null)[]} parameters for each `?`
 * @returns {Promise<Row[] & {warnings: string[]}>}
 */
export async function query(sql, ...parameters) {
  const { columns, rows, warnings, error } = await execute(sql, { parameters });
  if (error !== null) throw new Error(error);
  const value = (cell, index) =>
    cell !== null && isNumeric(columns[index].type) ? Number(cell) : cell;
  const named = rows.map((row) =>
    Object.fromEntries(row.map((cell, index) => [columns[index].label, value(cell, index)])),
  );
  return Object.assign(named, { warnings });
}

/** @param {Row[]} rows @param {string} column */
export const sum = (rows, column) => rows.reduce((total, row) => total + row[column], 0);

/** @param {string} type */
export const isNumeric = (type) => /^((tiny|small|big)?int$|float|double|decimal)/.test(type);

/** A name as SQL, whatever it holds. @param {string[]} parts */
export const quoteName = (...parts) =>
  parts.map((part) => `\`${part.replaceAll("`", "``")}\``).join(".");

/** Sends a file, and adds it to the session under that path. @param {File} file @param {string} path */
export async function uploadJar(file, path) {
  await post(`upload?${new URLSearchParams({ path })}`, file);
  await query("UPLOAD JAR ?", path);
}

/** The whole result of a statement that was kept open. @param {string} id */
export async function fetchCsv(id) {
  const file = await (await post("csv", JSON.stringify({ id }))).blob().catch(() => null);
  // A proxy may pass on a download that broke off as if it were whole.
  const { error } = await call("poll", { id, keep: true });
  if (error !== null || file === null) throw new Error(error ?? "The download broke off.");
  return file;
}
