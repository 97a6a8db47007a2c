// The summary: the first screen, and under it every part for which the run has figures.

const DOWNLOADS = ["tables.xlsx", "calls.csv", "junit.xml", "summary.md"];

function summaryView() {
  const parts = RESULTS
    ? [firstScreen(), comparisonPart(), scorecardsPart(), matrixPart(), latencyPart(), repeatsPart(), sweepPart(), loadPart(), reviewPart()]
    : [sweepComparisonPart(), sweepPart()];
  const shown = parts.filter(Boolean);
  const link = ({ id }) => html("a", { href: addressOf({ part: id.replace("part-", "") }) }, say(id.replace("-", ".")));
  const contents = shown.length > 2 && html("nav.contents", { "aria-label": say("contents") }, shown.slice(1).map(link));
  return html("div.summary", shown[0], contents, shown.slice(1), footer());
}

function footer() {
  const files = RESULTS && CALLS.length > 0 && !DATA.is_single_file && DOWNLOADS.map((name) => html("a", { href: `report/${name}` }, name));
  return html("footer", html("span", say("footer", { version: DATA.voicerig, date: dateOf(DATA.written) })), files);
}
