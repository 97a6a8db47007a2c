// The wording, in the language that is chosen, and how numbers are written. `words/mod.rs` describes the entries.

/** @typedef {"en" | "zh"} Language */
/** @typedef {Record<Language, string>} Text What voicerig has already put into each language. */

/** @type {Language} */
let language = DATA.language ?? recall("language", navigator.language.startsWith("zh") ? "zh" : "en");

/** @param {string} key @param {Record<string, string | number>} values */
function say(key, values = {}) {
  const forms = (DATA.words[language][key] ?? key).split("|");
  const form = values.count === 1 ? forms[0] : forms.at(-1);
  return form.replace(/\{(\w+)\}/g, (_, name) => (typeof values[name] === "number" ? whole(values[name]) : values[name]));
}

/** What a check, a stage or the like is called. One with no entry stands for itself. @param {string} kind @param {string} code */
const nameOf = (kind, code) => DATA.words[language][`${kind}.${code}`] ?? String(code);

/** @param {Text} text */
const spoken = (text) => text[language];

const UNKNOWN = "–";
const isKnown = (value) => value !== null && value !== undefined;
const minus = (text) => (/^-[0.]*$/.test(text) ? text.slice(1) : text.replace("-", "−"));
const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

/** @param {number} value */
const whole = (value) => minus(WHOLE.format(value));

/** @param {number | null | undefined} value @param {number} places */
const decimal = (value, places = 1) => (isKnown(value) ? minus(value.toFixed(places)) : UNKNOWN);

/** @param {number | null | undefined} time */
const millis = (time) => (isKnown(time) ? `${whole(time)}\u00a0ms` : UNKNOWN);

/** Never rounds to all or to none. @param {number | null | undefined} share @param {number} places */
function percent(share, places = 0) {
  if (!isKnown(share) || Number.isNaN(share)) return UNKNOWN;
  const shown = Number((100 * share).toFixed(places));
  const misleads = (shown === 100 && share < 1) || (shown === 0 && share > 0);
  return misleads && places < 4 ? percent(share, places + 1) : `${decimal(100 * share, places)}%`;
}

/** @param {number} change @param {(size: number) => string} write */
function signed(change, write) {
  const size = write(Math.abs(change));
  return /[1-9]/.test(size) ? (change > 0 ? "+" : "−") + size : size;
}

/** A difference between two shares. @param {number} share */
const points = (share) => say("unit.points", { value: decimal(100 * share) });

/** @param {number} time In ms. */
const clock = (time) => `${Math.floor(time / 60000)}:${(Math.floor((time % 60000) / 100) / 10).toFixed(1).padStart(4, "0")}`;

/** @param {string} moment RFC 3339. */
const dateOf = (moment) =>
  new Date(moment).toLocaleString(language === "zh" ? "zh-CN" : "en-GB", { dateStyle: "medium", timeStyle: "short" });
