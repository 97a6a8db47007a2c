// The first screen: whether to ship, what is wrong and in which stage, and what the run cannot show.

const FINDINGS_SHOWN = 5;
const CASES_NAMED = 3;
/** The calls that a caveat is about. */
const CAVEAT_FILTERS = {
  false_passes: { review: "false_pass" },
  inconclusive: { verdict: "inconclusive" },
  rig_faults: { gap: "rig_fault" },
  skipped: { gap: "skipped" },
  flaky: { standing: "flaky" },
  known_failures: { standing: "known_failure" },
};

function firstScreen() {
  const { worse, failing, caveats } = DATA.overview;
  const lists = [
    COMPARISON && [html("h3", say("findings.worse")), worse.length ? findingList(worse, "worse") : note(say("findings.none_worse"))],
    COMPARISON?.overall.fixed.length > 0 && caseNames(COMPARISON.overall.fixed, say("findings.fixed")),
    failing.length > 0 && [html("h3", say(COMPARISON ? "findings.also" : "findings.failing")), findingList(failing, "failing")],
    !COMPARISON && !failing.length && [html("h3", say("findings.failing")), note(say("findings.none"))],
  ];
  const aside = [COMPARISON && gateCard(), caveats.length > 0 && card(say("caveats.title"), html("ul.caveats", caveats.map(caveatItem)))];
  return html(
    "section.part.first",
    { id: "part-verdict" },
    verdictBanner(),
    html("div.columns", html("div.stack", html("section.card.findings", lists, pipeline())), html("div.stack", aside)),
  );
}

/** The first few, and the rest on request. @param {string[]} ids @param {string} [label] */
function caseNames(ids, label) {
  const names = html("p.cases");
  const show = (count) => {
    const more = ids.length > count && moreButton(ids.length - count, () => show(ids.length));
    fill(names, label, ids.slice(0, count).map((id, index) => [index > 0 && say("comma"), caseLink(id)]), more);
  };
  show(CASES_NAMED);
  return ids.length > 0 && names;
}

function verdictBanner() {
  const { verdict, headline, grounds } = DATA.overview;
  const words = html("div", html("h1", spoken(headline)), html("p", spoken(grounds)));
  return html("div.banner", { class: verdict }, html("div.decision", icon(verdict), words), html("div.tiles", tiles()));
}

/** @param {string} label @param {Child} value @param {...Child} details */
const tile = (label, value, ...details) => html("div.tile", html("span.label", label), html("span.value", value), html("span.detail", details));

function tiles() {
  const { latency, answer, mishearings, cost } = RESULTS.summary;
  const counts = countVerdicts(CALLS);
  const verdictLink = (verdict) => html("a", { href: callsAddress({ verdict }) }, sign(verdict), whole(counts[verdict]));
  const before = DATA.baseline?.results.summary;
  const was = (text) => html("span", say("tile.was", { value: text }));
  const errorRate = (shares) => percent(ratio({ count: sum(shares.map(({ count }) => count)), of: sum(shares.map(({ of }) => of)) }), 1);
  const heard = Object.values(mishearings).filter(({ of }) => of > 0);
  const heardBefore = Object.values(before?.mishearings ?? {}).filter(({ of }) => of > 0);
  const units = Object.entries(mishearings).map(([code, { of }]) => say(`unit.tokens_${code}`, { count: of }));
  return [
    tile(
      say("tile.calls"),
      [whole(counts.pass), html("small", ` / ${whole(CALLS.length)}`)],
      ["fail", "inconclusive"].filter((verdict) => counts[verdict] > 0).map(verdictLink),
      before && was(`${whole(before.passed)} / ${whole(BASELINE_CALLS.length)}`),
    ),
    latency && tile(say("tile.wait"), millis(latency.p50_ms), before?.latency ? was(millis(before.latency.p50_ms)) : say("unit.turns", latency)),
    latency && tile(say("tile.wait_p95"), millis(latency.p95_ms), before?.latency ? was(millis(before.latency.p95_ms)) : say("unit.turns", latency)),
    answer && tile(say("tile.answer_p95"), millis(answer.p95_ms), before?.answer ? was(millis(before.answer.p95_ms)) : say("tile.answer_source")),
    heard.length > 0 && tile(say("tile.misheard"), errorRate(heard), heardBefore.length ? was(errorRate(heardBefore)) : units.join(say("comma"))),
    isKnown(cost?.bot?.amount) && tile(say("tile.cost"), (cost.bot.amount / CALLS.length).toPrecision(3), say("tile.cost_source")),
  ];
}

/** The calls that show a finding. @param {{what: string, stage: string | null, cases: string[]}} finding */
function callsWith({ what, stage, cases }) {
  const wanted = new Set(cases);
  const calls = CALLS.filter((call) => wanted.has(call.case));
  const failing = calls.filter((call) => failuresOf(call).some((check) => check.name === what && check.stage === stage));
  return failing.length ? failing : calls;
}

/** @param {object[]} findings @param {"worse" | "failing"} kind */
function findingList(findings, kind) {
  const item = (finding, index) => {
    const calls = callsWith(finding);
    const example = calls.find((call) => call.case === finding.cases[0]);
    const flatter = finding.what === "prosody" && example && flatterApologies(example)[0];
    const span = flatter ? example.turns[flatter.turn - 1].apology : example && failuresOf(example).find((check) => check.name === finding.what)?.span;
    const href = calls.length ? callsAddress({ finding: `${kind}.${index}`, call: example?.recording }) : addressOf({ part: "comparison" });
    const extent = finding.cases.length ? say("unit.cases", { count: finding.cases.length }) : (finding.slice ?? say("findings.whole_run"));
    const head = [html("a.what", { href }, spoken(finding.title)), stageChip(finding.stage), finding.is_critical && chip(say("severity.critical"), "fail")];
    const reason = html("p.reason", { title: worded(finding.reason) }, worded(finding.reason));
    return html("li", sign("fail"), html("div", html("div.head", head), caseNames(finding.cases), reason), html("span.extent", extent), playButton(example, span, spoken(finding.title)));
  };
  const list = html("ol.finding-list", findings.slice(0, findings.length > FINDINGS_SHOWN + 1 ? FINDINGS_SHOWN : undefined).map(item));
  const rest = findings.length - list.children.length;
  return [list, rest > 0 && moreButton(rest, () => fill(list, findings.map(item)))];
}

/** The bot's stages in order, each with the cases that failed in it and the time that it takes. */
function pipeline() {
  if (IS_SYNTHESIS) return null;
  const blamed = new Map([...STAGES, null].map((stage) => [stage, new Set()]));
  CALLS.forEach((call) => failuresOf(call).forEach((check) => blamed.get(check.stage).add(call.case)));
  const times = meanStageTimes(CALLS);
  if (!times.size && STAGES.every((stage) => !blamed.get(stage).size)) return blamed.get(null).size > 0 && note(say("pipeline.black_box"));
  const step = (stage) => {
    const count = blamed.get(stage).size;
    const change = COMPARISON?.stages.find((timed) => stage && timed.stage === stage);
    const rise = change ? change.candidate_ms - change.baseline_ms : 0;
    const isWorse = DATA.overview.worse.some((finding) => stage && finding.stage === stage);
    const time = stage && times.has(stage) && [millis(times.get(stage)), change && html("small", signed(rise, whole))];
    const state = count > 0 ? [icon("fail"), say("unit.cases", { count })] : say(isWorse ? "trend.worse" : "pipeline.no_failure");
    const names = [...blamed.get(stage)].join(say("comma"));
    const attributes = { title: names || null, class: count > 0 || isWorse ? "fail" : null, href: count > 0 ? callsAddress({ stage: stage ?? "unknown" }) : null };
    return html("li", { class: `stage-${stage ?? "unknown"}` }, html("a", attributes, html("b", nameOf("stage", stage ?? "unknown")), html("span.state", state), names && html("span.names", names), html("span.time", time)));
  };
  const stages = [...STAGES, ...(blamed.get(null).size ? [null] : [])];
  return [html("h3", say("pipeline.title")), html("ol.pipeline", stages.map(step))];
}

function gateCard() {
  const order = ["fail", "inconclusive", "pass"];
  const rules = COMPARISON.rules.toSorted((a, b) => order.indexOf(a.verdict) - order.indexOf(b.verdict));
  const item = ({ kind, verdict, reason }) =>
    html("li", { title: worded(reason) }, sign(verdict), html("div", nameOf("rule", kind), verdict !== "pass" && html("p.reason", worded(reason))));
  return card(say("part.gate"), html("ul.rules", rules.map(item)));
}

/** @param {{kind: string, text: Text, is_serious: boolean}} caveat */
function caveatItem({ kind, text, is_serious }) {
  const filters = CAVEAT_FILTERS[kind];
  const mark = html("span.sign", { class: is_serious ? "inconclusive" : "skipped" }, icon(is_serious ? "inconclusive" : "note"));
  const unplayed = { not_called: RESULTS.not_called, withheld: RESULTS.withheld }[kind];
  const cases = distinct(unplayed ?? (filters ? callsMatching(filters).map((call) => call.case) : []));
  return html("li", mark, html("div", filters ? html("a", { href: callsAddress(filters) }, spoken(text)) : spoken(text), caseNames(cases)));
}
