// Numbers and times as people read them.

const three = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const relative = new Intl.RelativeTimeFormat("en", { style: "short" });
export const NONE = "–";

/** @param {number} value */
export const count = (value) =>
  value < 100000 ? value.toLocaleString("en") : compact.format(value);

/** @param {number} value @param {string} noun */
export const plural = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

/** @param {number} part @param {number} whole */
export const percent = (part, whole) => (whole ? `${three.format((100 * part) / whole)}%` : NONE);

/** @param {number|null} value */
export const bytes = (value) =>
  value === null ? NONE : `${Math.round(value / 2 ** 20).toLocaleString("en")} MiB`;

/** @param {number|null|undefined} value */
export function nanos(value) {
  if (value == null) return NONE;
  const units = [
    [3600e9, "h"],
    [60e9, "min"],
    [1e9, "s"],
    [1e6, "ms"],
    [1e3, "µs"],
  ];
  const [size, unit] = units.find(([least]) => value >= least) ?? [1, "ns"];
  return `${three.format(value / size)} ${unit}`;
}

/** @param {number} value */
export const millis = (value) => (value === 0 ? "0 ms" : nanos(value * 1e6));

/** @param {string} time in ISO 8601 */
export function ago(time) {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  const unit = [
    [86400, "day"],
    [3600, "hour"],
    [60, "minute"],
  ].find(([least]) => seconds >= least);
  return unit ? relative.format(-Math.floor(seconds / unit[0]), unit[1]) : "just now";
}

/** `TIMED_OUT` as `timed out`. @param {string} constant */
export const words = (constant) => constant.toLowerCase().replaceAll("_", " ");
