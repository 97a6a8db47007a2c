// The run against its baseline: each figure, bucket and slice, with what was fixed and what broke.

const TREND_SIGNS = { better: "pass", worse: "fail" };

/** How a metric's values, and a difference between two, are written. @param {string} metric */
function unitOf(metric) {
  if (metric === "latency") return { value: millis, change: millis };
  const semitones = (value) => `${decimal(value)}\u00a0st`;
  return metric === "pitch_spread" ? { value: semitones, change: semitones } : { value: (share) => percent(share, 1), change: points };
}

/** @param {string} trend */
const trendBadge = (trend) => (TREND_SIGNS[trend] ? badge(TREND_SIGNS[trend], nameOf("trend", trend)) : html("span.dim", nameOf("trend", trend)));

function comparisonPart() {
  if (!COMPARISON) return null;
  const explained = COMPARISON.cases.filter((change) => change.explanation);
  const unpaired = COMPARISON.cases.filter((change) => ["new", "rewritten", "missing", "retired"].includes(change.shift));
  const sliceName = ({ by, name }) => [html("span.dim", `${nameOf("filter", by)} `), nameOf(by, name)];
  const troubled = (group) => group.broke.length + 1000 * group.changes.filter((change) => change.trend === "worse").length;
  const slices = COMPARISON.slices.toSorted((a, b) => troubled(b) - troubled(a));
  const explanation = ({ case: id, explanation: { reason, reviewer, date } }) => [caseLink(id), reason, reviewer, date];
  return section(
    "comparison",
    card(say("comparison.overall"), changeTable(COMPARISON.overall.changes), note(say("comparison.method"))),
    html(
      "div.pair",
      card(say("comparison.buckets"), groupTable(COMPARISON.buckets, ({ bucket }) => nameOf("bucket", bucket), ({ bucket }, shift) => ({ bucket: `${bucket}.${shift}` }))),
      slices.length > 0 && card(say("comparison.slices"), groupTable(slices, sliceName, ({ by, name }, change) => ({ [by]: name, change }))),
    ),
    explained.length > 0 && card(say("comparison.explained"), table(headings("case", "reason", "reviewer", "date"), explained, explanation)),
    unpaired.length > 0 &&
      card(say("comparison.unpaired"), table(headings("case", "reason"), unpaired, (change) => [caseLink(change.case), nameOf("change", change.shift)], 6)),
  );
}

/** @param {object[]} changes */
function changeTable(changes) {
  const cells = ({ metric, baseline, candidate, interval, adjusted_p, cases, trend }) => {
    const unit = unitOf(metric);
    const bounds = interval ? say("range", { low: signed(interval.low, unit.change), high: signed(interval.high, unit.change) }) : UNKNOWN;
    const chance = adjusted_p < 0.001 ? "< 0.001" : decimal(adjusted_p, 3);
    const numbers = [unit.value(baseline), unit.value(candidate), html("b", signed(candidate - baseline, unit.change)), html("span.dim", bounds), chance, whole(cases)];
    return [nameOf("metric", metric), ...numbers.map((number) => figure(number)), trendBadge(trend)];
  };
  return table([say("column.metric"), say("run.baseline"), say("run.candidate"), ...headings("change", "interval", "p", "cases", "trend")], changes, cells);
}

/** @template G @param {G[]} groups @param {(group: G) => Child} nameOfGroup @param {(group: G, shift: string) => object} filtersOf */
function groupTable(groups, nameOfGroup, filtersOf) {
  const cells = (group) => {
    const passRate = group.changes.find((change) => change.metric === "pass_rate");
    const shifted = (shift, outcome) => {
      const href = callsAddress(filtersOf(group, shift));
      return group[shift].length ? html("a.count", { href }, sign(outcome), whole(group[shift].length)) : html("span.dim", "0");
    };
    const worse = group.changes.filter((change) => change.trend === "worse" && change !== passRate);
    const others = worse.map(({ metric, baseline, candidate }) => chip(`${nameOf("metric", metric)} ${signed(candidate - baseline, unitOf(metric).change)}`, "fail"));
    const rates = passRate ? [html("span.dim", `${percent(passRate.baseline)} → `), percent(passRate.candidate)] : UNKNOWN;
    const trend = passRate && passRate.trend !== "unclear" && trendBadge(passRate.trend);
    return [[nameOfGroup(group), html("div.chips", trend, others)], figure(whole(group.cases)), figure(rates), figure(shifted("broke", "fail")), figure(shifted("fixed", "pass"))];
  };
  return table(["", ...headings("cases", "pass_rate"), say("change.broke"), say("change.fixed")], groups, cells, 7);
}
