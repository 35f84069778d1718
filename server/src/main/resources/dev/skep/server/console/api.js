// The way to the server. All that a page shows or changes is a statement, as from any other client.

/** @typedef {{label: string, type: string}} Column */
/**
 * @typedef {object} Result
 * @property {string} id
 * @property {string} state
 * @property {Column[]} columns
 * @property {(string|null)[][]} rows
 * @property {boolean} more whether there are further rows than these
 * @property {number} updateCount
 * @property {number} quoted how many cells of the last download were given a leading quote
 * @property {string[]} warnings
 * @property {string|null} error
 */
/** @typedef {Record<string, any>} Row */
/** @typedef {{id: string, user: string, role: string, database: string, version: string}} Session */

// Each tab has a session of its own. Unlike a cookie, the token reaches no other port of this host.
const TOKEN = "skep.token";
const ATTEMPT = "skep.attempt";
const ALL_ROWS = 100000;
const RETRY_MILLIS = 1000;
const PROXY_FAILURES = [502, 503, 504];

/** No answer came, so the server may or may not have had the request. */
class NoAnswer extends Error {
  message = "The server does not answer.";
}

/** @param {number} millis */
export const pause = (millis) => new Promise((resolve) => setTimeout(resolve, millis));

/** @param {string} path @param {BodyInit} body @param {RequestInit} options */
async function post(path, body, options = {}) {
  const token = sessionStorage.getItem(TOKEN);
  const response = await fetch(`api/${path}`, {
    method: "POST",
    headers: { "X-Skep-Console": token ?? "none" },
    body,
    ...options,
  }).catch(() => {
    throw new NoAnswer();
  });
  return accept(response, token);
}

/** Throws the server's refusal. @param {Response} response @param {string|null} token */
async function accept(response, token) {
  if (response.ok) return response;
  if (PROXY_FAILURES.includes(response.status)) throw new NoAnswer();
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
  const response = await post(name, JSON.stringify(body), options);
  return response.json().catch(() => {
    throw new NoAnswer();
  });
}

/** Makes a call that is safe to repeat, until it is answered. @param {string} name @param {object} [body] */
export async function persist(name, body) {
  for (;;) {
    let lost = false;
    try {
      return await call(name, body);
    } catch (failure) {
      lost = failure instanceof NoAnswer;
      if (!lost) throw failure;
    } finally {
      dispatchEvent(new CustomEvent("connection", { detail: { lost } }));
    }
    await pause(RETRY_MILLIS);
  }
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
 * @param {object} options
 * @param {(string|null)[]} [options.parameters]
 * @param {number} [options.rows]
 * @param {boolean} [options.keep] leaves it open, for a download
 * @param {boolean} [options.drain] runs it to its end, though further rows are dropped
 * @param {string} [options.side] the page whose own session runs it
 * @param {(result: Result) => void} [options.onNews]
 * @returns {Promise<Result>}
 */
export async function execute(
  sql,
  { parameters = [], rows = ALL_ROWS, keep, drain, side, onNews } = {},
) {
  const ticket = crypto.getRandomValues(new Uint32Array(4)).join("-");
  let result = await persist("execute", { ticket, side, sql, parameters, rows, drain });
  while (!result.done) {
    onNews?.(result);
    const news = await persist("poll", { id: result.id, have: result.rows.length, drain });
    result = { ...news, rows: result.rows.concat(news.rows) };
  }
  // This fails only if the session has ended, which has closed the statement too.
  if (!keep) persist("close", { id: result.id }).catch(() => {});
  return result;
}

/** What has become of a statement that was kept open. @param {Result} result @returns {Promise<Result>} */
export const recheck = ({ id, rows }) => persist("poll", { id, have: rows.length });

/** @param {{state: string}} statement */
export const isActive = ({ state }) => ["QUEUED", "RUNNING", "STREAMING"].includes(state);

/**
 * A statement's rows by their columns' labels. Throws its failure.
 *
 * @param {string} sql @param {(string|null)[]} parameters for each `?`
 * @returns {Promise<Row[] & {warnings: string[], more: boolean}>}
 */
export const query = (sql, ...parameters) => queryWith({ parameters }, sql);

/** The same in a page's own session. @param {string} side @returns {typeof query} */
export const queryAside =
  (side) =>
  (sql, ...parameters) =>
    queryWith({ parameters, side }, sql);

/** The first column of a listing. @param {Row[]} rows @returns {string[]} */
export const names = (rows) => rows.map((row) => Object.values(row)[0]);

/** @param {Parameters<typeof execute>[1]} options @param {string} sql */
export async function queryWith(options, sql) {
  const { columns, rows, more, warnings, error } = await execute(sql, options);
  if (error !== null) throw new Error(error);
  const value = (cell, index) =>
    cell !== null && isNumeric(columns[index].type) ? Number(cell) : cell;
  const named = rows.map((row) =>
    Object.fromEntries(row.map((cell, index) => [columns[index].label, value(cell, index)])),
  );
  return Object.assign(named, { warnings, more });
}

/** @param {Row[]} rows @param {string} column */
export const sum = (rows, column) => rows.reduce((total, row) => total + row[column], 0);

/** @param {string} type */
export const isNumeric = (type) => /^((tiny|small|big)?int$|float|double|decimal)/.test(type);

/** A name as SQL, whatever it holds. @param {string[]} parts */
export const quoteName = (...parts) =>
  parts.map((part) => `\`${part.replaceAll("`", "``")}\``).join(".");

/**
 * Sends a file, and adds it to a session under that path. Unlike fetch, XMLHttpRequest tells how
 * much it has sent.
 *
 * @param {File} file @param {string} path
 * @param {{side?: string, signal?: AbortSignal, onSent?: (bytes: number) => void}} options
 */
export async function uploadJar(file, path, { side = "", signal, onSent } = {}) {
  signal?.throwIfAborted();
  const token = sessionStorage.getItem(TOKEN);
  const request = new XMLHttpRequest();
  request.open("POST", `api/upload?${new URLSearchParams({ path, side })}`);
  request.setRequestHeader("X-Skep-Console", token);
  request.upload.onprogress = (event) => onSent?.(event.loaded);
  signal?.addEventListener("abort", () => request.abort());
  await new Promise((resolve) => {
    request.onloadend = resolve;
    request.send(file);
  });
  signal?.throwIfAborted();
  if (request.status === 0) throw new NoAnswer();
  await accept(new Response(request.response, { status: request.status }), token);
  await queryAside(side)("UPLOAD JAR ?", path);
}

/** The whole result of a statement that was kept open. @param {Result} result */
export async function fetchCsv(result) {
  const response = await post("csv", JSON.stringify({ id: result.id }));
  const file = await response.blob().catch(() => null);
  // A proxy may pass on a download that broke off as if it were whole.
  const { error, quoted } = await recheck(result);
  if (error !== null || file === null) throw new Error(error ?? "The download broke off.");
  return { file, quoted };
}
