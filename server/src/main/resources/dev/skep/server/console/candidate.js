// A function that is not registered yet: from a jar, or written on the page.

import { queryAside } from "./api.js";

/**
 * @typedef {object} Candidate
 * @property {string} name
 * @property {string} kind
 * @property {string} signatures
 * @property {string} side the page whose session holds it, and nothing else that it could use
 * @property {string} noun `FUNCTION` or `AGGREGATE FUNCTION`
 * @property {string} clause what follows the name in CREATE FUNCTION
 * @property {string[]} parameters of that clause
 */

let trials = 0;

/**
 * Makes it a temporary function for as long as `work` takes. Errors get its own name.
 *
 * @template T @param {Candidate} candidate @param {(name: string) => Promise<T>} work
 */
export async function onTrial(candidate, work) {
  const query = queryAside(candidate.side);
  const name = `console_trial_${Date.now()}_${++trials}`;
  try {
    await query(
      `CREATE TEMPORARY ${candidate.noun} ${name} ${candidate.clause}`,
      ...candidate.parameters,
    );
    return await work(name);
  } catch (failure) {
    throw new Error(failure.message.replaceAll(name, () => candidate.name));
  } finally {
    await query(`DROP TEMPORARY FUNCTION IF EXISTS ${name}`);
  }
}
