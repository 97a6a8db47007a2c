// The page of `voicerig qualify`: the matrix as a heat map, the cell that the address names, and the false wakes.

/** @typedef {{value: number | null, low: number | null, high: number | null}} Estimate */

const { results: RESULTS, comparison: COMPARISON } = DATA;

/** @type {Record<string, (figures: object) => Estimate | undefined>} */
const FIGURES = {
  missed: (it) => it.missed.percent,
  right: (it) => it.right.percent,
  wake_median: (it) => it.wake_latency.median_ms,
  wake_p95: (it) => it.wake_latency.p95_ms,
  response_median: (it) => it.response_latency.median_ms,
  response_p95: (it) => it.response_latency.p95_ms,
  pause: (it) => it.pauses?.shortest_ms,
};
const MEASURED = Object.keys(FIGURES).filter((name) => RESULTS.cells.some((cell) => isKnown(FIGURES[name](cell)?.value ?? FIGURES[name](cell)?.low)));
let mapped = "missed";

/** @param {string} kind @param {string} code */
const named = (kind, code) => nameOf(`qualify.${kind}`, code);

/** @param {...string} columns */
const columns = (...columns) => columns.map((column) => named("column", column));

/** @param {number} level */
const levelOf = (level) => `${level}\u00a0dB${RESULTS.weighting}`;

const cellName = (cell) => [cell.position, cell.noise, levelOf(cell.level_db)].filter(Boolean).join(" · ");

/** @param {string} name A figure's. @param {number | null | undefined} value */
function amount(name, value) {
  if (name === "false_wakes") return decimal(value);
  return name === "missed" || name === "right" ? percent(isKnown(value) ? value / 100 : null) : millis(value);
}

/** @param {string} name @param {Estimate | undefined} estimate */
function valueOf(name, estimate) {
  return name === "pause" && estimate?.value === null ? say("qualify.no_pause") : amount(name, estimate?.value);
}

/** @param {string} name @param {Estimate | undefined} estimate */
function intervalOf(name, estimate) {
  if (!isKnown(estimate?.low) && !isKnown(estimate?.high)) return "";
  const [low, high] = [estimate.low, estimate.high].map((bound) => (isKnown(bound) ? amount(name, bound) : "?"));
  return say("qualify.interval", { low, high });
}

/** @param {string} name @param {Estimate | undefined} estimate */
const withInterval = (name, estimate) => [valueOf(name, estimate), " ", html("span.dim.small", intervalOf(name, estimate).replace(/.+/, "($&)"))];

const countOf = (rate) => `${rate.count}/${rate.of}${rate.unsure ? ` ${say("qualify.unsure", { count: rate.unsure })}` : ""}`;

function checkNotice({ figure: name, limit, verdict, lacks }) {
  return notice(verdict, say("qualify.limit", { figure: named("figure", name), limit: amount(name, limit), outcome: nameOf("outcome", verdict) }), lacks && ` (${named("lack", lacks)})`);
}

/** @param {string} address */
const recording = (address) => html("audio", { controls: "", preload: "none", src: address });

function banner() {
  const isJudged = RESULTS.has_limits || !RESULTS.is_complete;
  const outcome = isJudged ? RESULTS.verdict : "skipped";
  const details = [
    RESULTS.firmware && say("qualify.firmware", { version: RESULTS.firmware }),
    !RESULTS.is_complete && say("qualify.unfinished"),
    RESULTS.has_limits && named("decided", RESULTS.decide_by),
    RESULTS.source && say("qualify.source", { source: RESULTS.source }),
  ];
  const title = html("h1", isJudged ? nameOf("outcome", outcome) : say("qualify.no_limits"));
  return html("section.banner", { class: outcome }, html("div.decision", icon(outcome), html("div", title, details.filter(Boolean).map((text) => html("p", text)))));
}

/** From 0 for the best that there is to 1 for the worst. @param {Estimate | undefined} estimate */
function heatOf(estimate) {
  if (!isKnown(estimate?.value)) return mapped === "pause" && estimate ? 1 : 0;
  if (mapped === "missed" || mapped === "right") return Math.sqrt(mapped === "right" ? 1 - estimate.value / 100 : estimate.value / 100);
  return Math.max(0, estimate.value) / Math.max(1, ...RESULTS.cells.map((cell) => FIGURES[mapped](cell)?.value ?? 0));
}

/** @param {string} position @param {number} chosen */
function heatMap(position, chosen) {
  const cells = RESULTS.cells.filter((cell) => cell.position === position);
  const levels = distinct(cells.map((cell) => cell.level_db));
  const tile = (cell) => {
    const index = RESULTS.cells.indexOf(cell);
    const estimate = FIGURES[mapped](cell);
    const verdict = cell.checks.find((check) => check.figure === mapped)?.verdict;
    const before = COMPARISON && say("qualify.was", { value: valueOf(mapped, FIGURES[mapped](COMPARISON.baseline.cells[index])) });
    const attributes = { href: `#cell-${index + 1}`, title: cellName(cell), "aria-current": index === chosen, style: { "--heat": heatOf(estimate) } };
    return html("td", html("a", attributes, html("b", verdict && sign(verdict), valueOf(mapped, estimate)), html("span.small", intervalOf(mapped, estimate)), before && html("span.small", before)));
  };
  const row = (noise) => html("tr", html("th", { scope: "row" }, noise), cells.filter((cell) => cell.noise === noise).map(tile));
  const head = html("tr", html("th"), levels.map((level) => html("th", { scope: "col" }, levelOf(level))));
  return card(position || null, html("div.scrolls", html("table.heat", html("thead", head), html("tbody", distinct(cells.map((cell) => cell.noise)).map(row)))));
}

/** @param {number} chosen */
function matrix(chosen) {
  const choose = (name) => {
    mapped = name;
    showPage();
    document.querySelector("#matrix select").focus();
  };
  const maps = distinct(RESULTS.cells.map((cell) => cell.position)).map((position) => heatMap(position, chosen));
  const choices = MEASURED.length > 1 && chooser(named("column", "figure"), MEASURED.map((name) => [name, named("figure", name)]), mapped, choose);
  return html("section.part", { id: "matrix" }, html("h2", named("figure", mapped)), choices, html("div.pair", maps), note(say("qualify.map_note")));
}

/** @param {string} title @param {string} column @param {string} name A figure's. @param {[Child, object][]} rates */
function ratesCard(title, column, name, rates) {
  const cellsOf = ([label, rate]) => [label, figure(countOf(rate)), figure(withInterval(name, rate.percent))];
  return rates.length > 0 && card(say(title), table([...columns(column, "count"), named("figure", name)], rates, cellsOf));
}

const speakersCard = (figures) => ratesCard("qualify.by_speaker", "speaker", "missed", Object.entries(figures.missed_by_speaker));

function trialRow({ trial, sound }) {
  const tones = { woke: "pass", right: "pass", missed: "fail", wrong: "fail", unsure: "inconclusive" };
  const outcome = (code) => code && badge(tones[code], named("outcome", code));
  return [
    figure(trial.number + 1),
    [trial.clip, trial.speaker && html("div.dim.small", trial.speaker)],
    [outcome(trial.waking), isKnown(trial.wake_latency_ms) && html("div.dim.small", millis(trial.wake_latency_ms))],
    [trial.command, isKnown(trial.pause_ms) && html("div.dim.small", say("qualify.after_pause", { pause: millis(trial.pause_ms) }))],
    [outcome(trial.response), isKnown(trial.response_latency_ms) && html("div.dim.small", millis(trial.response_latency_ms)), trial.reply && html("div", trial.reply), trial.doubt && html("div.dim.small", named("doubt", trial.doubt))],
    recording(sound),
  ];
}

/** @param {number} index */
function cellPart(index) {
  const cell = RESULTS.cells[index];
  const figureRow = (name) => [named("figure", name), figure(cell[name]?.percent ? countOf(cell[name]) : ""), figure(withInterval(name, FIGURES[name](cell)))];
  const pauses = (cell.pauses?.tried ?? []).map((tried) => [millis(tried.pause_ms), tried.right]);
  const trials = DATA.trials.filter(({ trial }) => trial.cell === index);
  return html(
    "section.part",
    { id: "cell", tabindex: -1 },
    html("h2", cellName(cell)),
    cell.checks.map(checkNotice),
    html("div.pair", card(null, table(columns("figure", "count", "value"), MEASURED, figureRow)), speakersCard(cell), ratesCard("qualify.by_pause", "pause", "right", pauses)),
    card(say("qualify.trials", { count: trials.length }), table(columns("number", "clip", "waking", "command", "response", "recording"), trials, trialRow, 100)),
  );
}

function falseWakesPart(rate) {
  const text = say("qualify.false_wakes", { count: rate.count, hours: decimal(rate.hours, 2), level: levelOf(rate.level_db) });
  const rowOf = ({ wake, sound, case: address }) => [dateOf(wake.time), wake.file, figure(clock(wake.at_ms)), wake.is_kept && recording(sound), wake.is_kept && html("a", { href: address }, address)];
  return html(
    "section.part",
    { id: "false-wakes" },
    html("h2", named("figure", "false_wakes")),
    card(
      null,
      html("p", html("b", withInterval("false_wakes", rate.per_day)), " ", text, rate.unsure > 0 && [" ", say("qualify.unsure", { count: rate.unsure })]),
      COMPARISON && note(say("qualify.was", { value: amount("false_wakes", COMPARISON.baseline.false_wakes.per_day.value) })),
      rate.check && checkNotice(rate.check),
      isKnown(rate.hours_to_pass) && note(say("qualify.hours_to_pass", { hours: Math.ceil(rate.hours_to_pass) })),
      rate.masked_hours > 0 && note(say("qualify.masked", { hours: decimal(rate.masked_hours, 2) })),
      DATA.wakes.length > 0 && table(columns("time", "clip", "place", "recording", "case"), DATA.wakes, rowOf),
    ),
  );
}

function changesPart({ verdict, changes, baseline }) {
  const rowOf = (change) => [
    badge(change.is_worse ? "fail" : "pass", say(change.is_worse ? "qualify.worse" : "qualify.better")),
    isKnown(change.cell) ? html("a", { href: `#cell-${change.cell + 1}` }, cellName(RESULTS.cells[change.cell])) : say("qualify.all"),
    named("figure", change.figure),
    figure(withInterval(change.figure, change.before)),
    figure(withInterval(change.figure, change.after)),
  ];
  const title = say("qualify.against", { version: baseline.firmware ?? say("qualify.baseline") });
  const list = changes.length > 0 && card(null, table(["", ...columns("cell", "figure", "before", "after")], changes, rowOf));
  return html("section.part", { id: "changes" }, html("h2", title), notice(verdict, named("compared", verdict)), list);
}

function showPage() {
  const chosen = Number(/^#cell-(\d+)$/.exec(location.hash)?.[1]) - 1;
  document.title = `${RESULTS.name} · voicerig`;
  showTopBar(html("span.subject", html("b", RESULTS.name)));
  const parts = [
    banner(),
    COMPARISON && changesPart(COMPARISON),
    RESULTS.cells.length > 0 && matrix(chosen),
    RESULTS.cells[chosen] ? cellPart(chosen) : speakersCard(RESULTS.overall),
    RESULTS.false_wakes && falseWakesPart(RESULTS.false_wakes),
    html("p", html("a", { href: "report/qualification.xlsx" }, say("qualify.spreadsheet"))),
  ];
  fill(document.getElementById("view"), html("div.summary", parts));
}

addEventListener("hashchange", () => {
  showPage();
  document.getElementById("cell")?.focus();
});
showPage();
