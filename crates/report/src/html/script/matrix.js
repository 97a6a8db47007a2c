// How the calls went, by scenario and by how angry the caller is.

const INTENSITIES = ["calm", "mild", "accusing", "furious"];
/** In a filter, for a call that has no such label. */
const UNSTATED = "-";

function matrixPart() {
  if (!CALLS.some((call) => call.scenario || call.intensity)) return null;
  const [scenarioOf, intensityOf] = [(call) => call.scenario ?? UNSTATED, (call) => call.intensity ?? UNSTATED];
  const scenarios = distinct(CALLS.map(scenarioOf)).sort((a, b) => (a === UNSTATED) - (b === UNSTATED) || a.localeCompare(b));
  const intensities = [...INTENSITIES, UNSTATED].filter((intensity) => CALLS.some((call) => intensityOf(call) === intensity));
  const cell = (calls, filters) => {
    if (!calls.length) return html("td", html("span.empty", { title: say("matrix.empty") }, UNKNOWN));
    const counts = countVerdicts(calls);
    const worst = ["fail", "inconclusive", "pass"].find((verdict) => counts[verdict] > 0);
    const attributes = { class: worst, href: callsAddress(filters), title: say("counts", counts), style: { "--failed": counts.fail / calls.length } };
    return html("td", html("a.cell", attributes, html("span", sign(worst), html("b", whole(counts.pass)), ` / ${whole(calls.length)}`), verdictBar(counts)));
  };
  const row = (label, calls, scenario) => {
    const cells = intensities.map((intensity) => cell(calls.filter((call) => intensityOf(call) === intensity), { scenario, intensity }));
    return html("tr", html("th", { scope: "row" }, label), cells, intensities.length > 1 && cell(calls, { scenario }));
  };
  const heads = ["", ...intensities.map((intensity) => labelName("intensity", intensity)), ...(intensities.length > 1 ? [say("all")] : [])];
  const grid = html(
    "table.matrix",
    html("thead", html("tr", heads.map((head) => html("th", { scope: "col" }, head)))),
    html("tbody", scenarios.map((scenario) => row(labelName("scenario", scenario), CALLS.filter((call) => scenarioOf(call) === scenario), scenario))),
    scenarios.length > 1 && html("tfoot", row(say("all"), CALLS, null)),
  );
  return section("matrix", card(null, html("div.scrolls", grid), note(say("matrix.key"))));
}

/** @param {string} kind @param {string} label */
const labelName = (kind, label) => (label === UNSTATED ? say("unstated") : nameOf(kind, label));
