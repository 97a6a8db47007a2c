// The report's data, which `html/data.rs` writes.
// Its results are those of `results.json`, as `docs/reference.md#results` has them.

/**
 * @typedef {object} Check
 * @property {string} name @property {string} [subject] @property {string} outcome @property {string} reason
 * @property {string} source @property {Span} [span] @property {string | null} stage
 */
/**
 * A turn of the results, and:
 * @typedef {object} Turn
 * @property {number} number From 1.
 * @property {Record<string, number | null> | undefined} times Where each side speaks, in a call that has audio.
 * @property {object | undefined} reading What was found in the reply's words.
 * @property {Check[]} checks
 */
/**
 * A call of the results, and:
 * @typedef {object} Call
 * @property {string} id The recording's.
 * @property {{file?: string, missing?: Text} | null} audio
 * @property {{rig_fault: {at_ms: number} | null} | null} evidence
 * @property {Turn[]} turns
 */

const RESULTS = DATA.run?.results;
const COMPARISON = DATA.comparison;
/** @type {Map<string, string>} */
const CHINESE_REASONS = new Map(Object.entries(DATA.reasons));

/** In the language that is chosen, if it can be had in that. @param {string} reason */
const worded = (reason) => (language === "zh" && CHINESE_REASONS.get(reason)) || reason;
/** Each call is then a line that a synthesiser spoke alone. */
const IS_SYNTHESIS = RESULTS?.origin?.line === "tts";

/** @returns {Call[]} */
function callsOf(run) {
  return (run?.results.calls ?? []).map((call, index) => {
    Object.assign(call, run.recordings[index]);
    call.turns.forEach((turn, place) => {
      const seen = call.evidence?.turns[place];
      Object.assign(turn, { number: place + 1, times: call.audio ? seen?.timing : undefined, reading: seen?.reply_reading });
    });
    return call;
  });
}

/** @template T @param {T[] | undefined} items @param {string} key @returns {Map<string, T>} */
const indexBy = (items, key) => new Map(items?.map((item) => [item[key], item]));

const CALLS = callsOf(DATA.run);
const BASELINE_CALLS = callsOf(DATA.baseline);
const CALL_BY_RECORDING = indexBy(CALLS, "recording");
const BASELINE_BY_RECORDING = indexBy(BASELINE_CALLS, "recording");
const CASES = indexBy(RESULTS?.cases, "case");
const CASE_CHANGES = indexBy(COMPARISON?.cases, "case");
const REVIEWED = indexBy(DATA.review?.calls, "recording");

/** The baseline's call of the same case. @param {Call} call @returns {Call | undefined} */
const baselineOf = (call) => BASELINE_BY_RECORDING.get(CASE_CHANGES.get(call.case)?.baseline?.recording);

/** Those of its case, against the baseline's. @param {Call} call @returns {{turn: number, reason: string}[]} */
const flatterApologies = (call) => (COMPARISON?.apologies.flatter ?? []).filter((flatter) => flatter.case === call.case);

/** @param {Call} call @returns {Check[]} */
const checksOf = (call) => [...call.checks, ...call.turns.flatMap((turn) => turn.checks)];

/** @param {Call} call */
const failuresOf = (call) => checksOf(call).filter((check) => check.outcome === "fail");

/** @param {Call[]} calls @returns {Turn[]} */
const turnsOf = (calls) => calls.flatMap((call) => call.turns);

/** @param {Call[]} calls */
function countVerdicts(calls) {
  const counts = { pass: 0, fail: 0, inconclusive: 0 };
  calls.forEach((call) => (counts[call.verdict] += 1));
  return counts;
}

/** @param {{count: number, of: number}} share @returns {number | null} */
const ratio = ({ count, of }) => (of > 0 ? count / of : null);

/** @param {number | null | undefined} start @param {number | null | undefined} end @returns {Span | null} */
const spanOf = (start, end) => (isKnown(start) && isKnown(end) && end > start ? { start_ms: start, end_ms: end } : null);

/** @param {Turn} turn */
const callerSpan = ({ times }) => spanOf(times?.caller_start_ms, times?.caller_end_ms);

/** @param {Turn} turn */
const replySpan = ({ times }) => spanOf(times?.reply_start_ms, times?.reply_end_ms);

/** Where the bot began early, the overlap. @param {Turn} turn */
const waitSpan = ({ times }) =>
  spanOf(times?.caller_end_ms, times?.reply_start_ms) ?? spanOf(times?.reply_start_ms, times?.caller_end_ms);

/** From the caller's first sound to the end of the reply. @param {Turn} turn */
const turnSpan = ({ times }) => spanOf(times?.caller_start_ms, Math.max(times?.caller_end_ms, times?.reply_end_ms ?? 0));
