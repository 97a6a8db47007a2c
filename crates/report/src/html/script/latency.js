// How long callers waited, and in which stages the time went.

const UNEXPLAINED = "unexplained";
const LATENCY_BINS = 30;

/** @param {Call[]} calls @returns {number[]} Sorted. */
const waitsOf = (calls) => turnsOf(calls).map((turn) => turn.latency_ms).filter(isKnown).sort((a, b) => a - b);

/** A turn's wait, by stage and with the rest. Empty where the bot timed nothing. @param {Turn} turn @returns {[string, number][]} */
function stageTimes(turn) {
  if (!isKnown(turn.unexplained_ms)) return [];
  return [...STAGES.filter((stage) => stage in turn.stages_ms).map((stage) => [stage, turn.stages_ms[stage]]), [UNEXPLAINED, turn.unexplained_ms]];
}

/** Over the turns that the bot timed, so that they add up to those turns' mean wait. @param {Call[]} calls @returns {Map<string, number>} */
function meanStageTimes(calls) {
  const timed = turnsOf(calls).map(stageTimes).filter((times) => times.length);
  const means = new Map();
  timed.flat().forEach(([stage, time]) => means.set(stage, (means.get(stage) ?? 0) + time / timed.length));
  return means;
}

function latencyPart() {
  const waits = waitsOf(CALLS);
  if (!waits.length) return null;
  const includesNetwork = CALLS.some((call) => call.network);
  const spread = card(say("latency.distribution"), histogram(waits, waitsOf(BASELINE_CALLS)), percentileTable(), includesNetwork && note(say("latency.network")));
  return section("latency", html("div.pair", spread, card(say("latency.stages"), stageBreakdown())));
}

/** Each run's bars are shares of its own turns. @param {number[]} waits @param {number[]} earlier */
function histogram(waits, earlier) {
  const [least, most] = [Math.min(0, waits[0], earlier[0] ?? 0), Math.max(1, waits.at(-1), earlier.at(-1) ?? 0)];
  const step = roundStep(most - least, LATENCY_BINS);
  const start = Math.floor(least / step) * step;
  const countsOf = (times) => {
    const counts = Array(Math.floor((most - start) / step) + 1).fill(0);
    times.forEach((time) => (counts[Math.floor((time - start) / step)] += 1));
    return counts;
  };
  const runs = [[earlier, "baseline"], [waits, "candidate"]].filter(([times]) => times.length).map(([times, run]) => ({ run, of: times.length, counts: countsOf(times) }));
  const layout = {
    title: say("latency.distribution"),
    x: { range: [start, start + step * runs[0].counts.length], write: (time) => decimal(time, step < 1 ? 1 : 0), title: say("latency.axis") },
    y: { range: rangeFromZero(runs.flatMap(({ counts, of }) => counts.map((count) => count / of)), 0.05), write: percent },
    inset: 2,
  };
  const marks = (x, y) => {
    const bar = (run, of) => (count, bin) => {
      const [from, to] = [start + bin * step, start + (bin + 1) * step];
      const title = `${say("range", { low: millis(from), high: millis(to) })}: ${say("unit.turns", { count })}`;
      const height = Math.max(1.5, y(0) - y(count / of));
      return count > 0 && svg("rect.bar", { class: run, x: x(from) + 1, width: Math.max(1, x(to) - x(from) - 2), y: y(0) - height, height, rx: 1.5 }, svg("title", title));
    };
    const { p50_ms, p95_ms } = RESULTS.summary.latency;
    return [runs.map(({ run, of, counts }) => counts.map(bar(run, of))), chartRule(x(p50_ms), y(0), "p50", "end"), chartRule(x(p95_ms), y(0), "p95")];
  };
  const key = runs.length > 1 && html("figcaption", runs.toReversed().map(({ run }) => html("span", swatch(run), say(`run.${run}`))));
  return html("figure", key, chart(layout, marks));
}

function percentileTable() {
  const rows = [["candidate", RESULTS], ["baseline", DATA.baseline?.results]].filter(([, results]) => results?.summary.latency);
  const cells = ([run, { summary: { latency } }]) => [
    say(`run.${run}`),
    ...[latency.p50_ms, latency.p95_ms, latency.p99_ms].map((time) => figure(millis(time))),
    figure(whole(latency.count)),
  ];
  return [table(["", "p50", "p95", "p99", say("column.turns")], rows, cells), RESULTS.summary.latency.count < 100 && note(say("latency.few"))];
}

function stageBreakdown() {
  const means = meanStageTimes(CALLS);
  if (!means.size) return note(say("latency.no_stages"));
  const earlier = meanStageTimes(BASELINE_CALLS);
  const stages = [...STAGES, UNEXPLAINED].filter((stage) => means.has(stage) || earlier.has(stage));
  const longest = Math.max(sum([...means.values()]), sum([...earlier.values()]));
  const bar = (run, times) => {
    const part = (stage) => html("i", { class: `stage-${stage}`, title: `${nameOf("stage", stage)} ${millis(times.get(stage))}`, style: { width: cssShare(times.get(stage) / longest) } });
    return times.size > 0 && [html("span", say(`run.${run}`)), html("span.stacked", stages.filter((stage) => times.has(stage)).map(part)), html("b", millis(sum([...times.values()])))];
  };
  const timed = turnsOf(CALLS).flatMap(stageTimes);
  const cells = (stage) => {
    const times = timed.filter(([name]) => name === stage).map(([, time]) => time).sort((a, b) => a - b);
    const before = earlier.size ? [figure(html("span.dim", millis(earlier.get(stage))))] : [];
    return [html("span.keyed", swatch(`stage-${stage}`), nameOf("stage", stage)), ...before, figure(millis(means.get(stage))), figure(millis(quantile(times, 0.95)))];
  };
  const heads = [say("column.stage"), ...(earlier.size ? [say("latency.mean_before")] : []), say("latency.mean"), "p95"];
  return [html("div.stage-bars", bar("candidate", means), bar("baseline", earlier)), table(heads, stages, cells)];
}
