// The pass rates of cases that were called more than once, or that set terms of their own.

function repeatsPart() {
  const planned = (result) => result.passed + result.failed + result.inconclusive + result.not_called;
  const order = ["flaky", "broken", "undecided", "steady"];
  const cases = RESULTS.cases.filter((result) => planned(result) > 1 || result.checks.length > 0);
  if (!cases.length) return null;
  cases.sort((a, b) => order.indexOf(a.standing) - order.indexOf(b.standing) || a.pass_rate - b.pass_rate);
  const cells = (result) => {
    const interval = result.interval && [result.interval.low, result.interval.high];
    const terms = result.checks.map((check) => html("div.term", sign(check.outcome), worded(check.reason)));
    return [
      html("span.keyed", sign(result.excused ? "skipped" : result.verdict), caseLink(result.case)),
      [nameOf("standing", result.excused ? "known_failure" : result.standing), terms],
      figure(`${whole(result.passed)} / ${whole(planned(result))}`),
      interval ? html("span.keyed", meter(result.pass_rate, interval), percent(result.pass_rate)) : UNKNOWN,
      figure(html("span.dim", interval ? say("range", { low: percent(interval[0]), high: percent(interval[1]) }) : UNKNOWN)),
      figure(millis(result.latency?.p95_ms)),
    ];
  };
  const counts = order.map((standing) => [standing, cases.filter((result) => result.standing === standing).length]).filter(([, count]) => count > 0);
  const tally = counts.map(([standing, count]) => html("a.chip", { href: callsAddress({ standing }) }, `${nameOf("standing", standing)} ${whole(count)}`));
  const rates = table([...headings("case", "standing", "passed", "pass_rate", "interval"), "p95"], cases, cells, 8);
  return section("repeats", card(null, html("div.chips", tally), rates, note(say("repeats.key"))));
}
