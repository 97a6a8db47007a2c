// Latency and answer quality against the number of calls in progress.

function loadPart() {
  const { levels, rig_behind } = RESULTS.load ?? {};
  if (!levels) return null;
  const labelOf = (level) => distinct([level.fewest_calls, level.most_calls]).join("–");
  const middle = (level) => (level.fewest_calls + level.most_calls) / 2;
  const passRate = (level) => ratio({ count: level.passed, of: level.passed + level.failed });
  const line = (name, valueOf) => ({
    name,
    points: levels.map((level) => ({ x: middle(level), y: valueOf(level), isUncertain: level.rig_behind > 0 })).filter((point) => isKnown(point.y)),
  });
  const x = {
    range: [middle(levels[0]), middle(levels.at(-1))],
    ticks: levels.map(middle),
    write: (calls) => labelOf(levels.find((level) => middle(level) === calls)),
    title: say("load.axis"),
  };
  const waits = [line("p50", (level) => level.latency?.p50_ms), line("p95", (level) => level.latency?.p95_ms)];
  const waitAxis = { range: rangeFromZero(levels.map((level) => level.latency?.p95_ms), 10), write: millis };
  const cells = (level) => [
    labelOf(level),
    ...[whole(level.passed + level.failed + level.inconclusive + level.rig_behind), percent(passRate(level))].map((number) => figure(number)),
    ...[level.latency?.p50_ms, level.latency?.p95_ms].map((time) => figure(millis(time))),
    ...[level.inconclusive, level.rig_behind, level.not_connected].map((count) => figure(whole(count))),
  ];
  const heads = [say("load.axis"), ...headings("turns", "pass_rate"), "p50", "p95", say("outcome.inconclusive"), ...headings("rig_behind", "not_connected")];
  const behind = rig_behind && { count: rig_behind.turns, calls: rig_behind.from_calls, worst: millis(rig_behind.worst_ms) };
  return section(
    "load",
    behind && notice("inconclusive", say("load.behind", behind)),
    html(
      "div.pair",
      card(say("load.latency"), lineChart({ title: say("load.latency"), x, y: waitAxis }, waits)),
      card(say("load.quality"), lineChart({ title: say("load.quality"), x, y: { range: [0, 1], write: percent } }, [line(say("load.passed"), passRate)])),
    ),
    card(null, table(heads, levels, cells)),
  );
}
