// Which calls are listed: those that the search and the filters by label and outcome leave.

const label = (key) => (call) => [call[key] ?? UNSTATED];

/** What each filter finds in a call. @type {Record<string, (call: Call) => (string | null | undefined | false)[]>} */
const FILTERS = {
  verdict: (call) => [call.verdict],
  change: (call) => [CASE_CHANGES.get(call.case)?.shift],
  check: (call) => failuresOf(call).map((check) => check.name),
  stage: (call) => failuresOf(call).map((check) => check.stage ?? "unknown"),
  scenario: label("scenario"),
  intensity: label("intensity"),
  slice: (call) => [call.slice],
  tag: (call) => call.tags,
  severity: label("severity"),
  priority: label("priority"),
  tier: label("tier"),
  language: label("language"),
  standing: (call) => [CASES.get(call.case).standing, CASES.get(call.case).excused && "known_failure"],
  gap: (call) => [call.rig_fault && "rig_fault", checksOf(call).some((check) => check.outcome === "skipped") && "skipped"],
  review: (call) => [...(REVIEWED.get(call.recording)?.disputes ?? []), REVIEWED.has(call.recording) ? "marked" : DATA.review && "unmarked"],
};

/** Sets of calls that the summary links to, each with its name. @type {Record<string, (value: string) => [string, Call[]]>} */
const SELECTIONS = {
  case: (id) => [id, CALLS.filter((call) => call.case === id)],
  finding(value) {
    const [kind, index] = value.split(".");
    const finding = { worse: DATA.overview.worse, failing: DATA.overview.failing }[kind]?.[index];
    return finding ? [spoken(finding.title), callsWith(finding)] : [value, []];
  },
  bucket(value) {
    const [bucket, shift] = value.split(".");
    const group = COMPARISON?.buckets.find((found) => found.bucket === bucket);
    const cases = new Set(shift === "fixed" ? group?.fixed : group?.broke);
    return [`${nameOf("bucket", bucket)}: ${nameOf("change", shift)}`, CALLS.filter((call) => cases.has(call.case))];
  },
};

/** The gravest first: what broke, then other failures by severity, then what is inconclusive. */
const CALLS_IN_ORDER = CALLS.map((call) => {
  const rank = 10 * ["fail", "inconclusive", "pass"].indexOf(call.verdict) + 5 * (CASE_CHANGES.get(call.case)?.shift !== "broke");
  return [rank + (call.verdict === "fail" ? ["critical", "major", "minor"].indexOf(call.severity) : 0), call];
})
  .sort(([a], [b]) => a - b)
  .map(([, call]) => call);

/** @param {Route} wanted @returns {Call[]} */
function callsMatching(wanted) {
  const terms = searchTerms(wanted.q);
  const filters = Object.keys(FILTERS).filter((key) => wanted[key]);
  const selections = Object.keys(SELECTIONS).filter((key) => wanted[key]).map((key) => new Set(SELECTIONS[key](wanted[key])[1]));
  return CALLS_IN_ORDER.filter(
    (call) =>
      filters.every((key) => FILTERS[key](call).includes(wanted[key])) &&
      selections.every((selection) => selection.has(call)) &&
      terms.every((term) => passagesOf(call).some(({ folded }) => folded.includes(term))),
  );
}

/** @returns {{bar: HTMLElement, update: (wanted: Route) => void}} */
function filterBar() {
  const refine = (changes, series) => adjustRoute({ ...changes, call: null }, series);
  const search = html("input", { type: "search", id: "search", placeholder: say("filter.search"), "aria-label": say("filter.search"), oninput: () => refine({ q: search.value }, "search") });
  const verdicts = ["", "fail", "inconclusive", "pass"].map((verdict) => html("button", { type: "button", value: verdict, onclick: () => refine({ verdict }) }));
  const selects = Object.keys(FILTERS).slice(1).map((key) => {
    const found = CALLS.map((call) => FILTERS[key](call).filter(Boolean));
    const values = distinct(found.flat());
    const order = { intensity: [...INTENSITIES, UNSTATED], stage: [...STAGES, "unknown"] }[key];
    values.sort((a, b) => (order ? order.indexOf(a) - order.indexOf(b) : a.localeCompare(b)));
    const options = [html("option", { value: "" }, nameOf("filter", key)), values.map((value) => html("option", { value }, labelName(key, value)))];
    const select = html("select", { name: key, "aria-label": nameOf("filter", key), onchange: () => refine({ [key]: select.value }) }, options);
    const repeatsScenario = key === "slice" && CALLS.every((call) => call.slice === call.scenario);
    return { select, tellsApart: !repeatsScenario && values.some((value) => found.some((own) => !own.includes(value))) };
  });
  const active = html("span.chips");
  const update = (wanted) => {
    if (search.value !== (wanted.q ?? "")) search.value = wanted.q ?? "";
    const counts = countVerdicts(callsMatching({ ...wanted, verdict: "" }));
    for (const button of verdicts) {
      button.setAttribute("aria-pressed", button.value === (wanted.verdict ?? ""));
      const count = html("span.dim", whole(counts[button.value] ?? sum(Object.values(counts))));
      fill(button, button.value && html("span.sign", { class: button.value }, icon(button.value)), button.value ? nameOf("outcome", button.value) : say("all"), count);
    }
    for (const { select, tellsApart } of selects) {
      Object.assign(select, { value: wanted[select.name] ?? "", hidden: !tellsApart && !wanted[select.name] });
      select.classList.toggle("is-set", Boolean(wanted[select.name]));
    }
    const selected = Object.keys(SELECTIONS).filter((key) => wanted[key]);
    const isFiltered = selected.length > 0 || ["q", ...Object.keys(FILTERS)].some((key) => wanted[key]);
    fill(
      active,
      selected.map((key) => html("button.is-set", { type: "button", onclick: () => refine({ [key]: null }) }, `${SELECTIONS[key](wanted[key])[0]} ×`)),
      isFiltered && html("a", { href: callsAddress({}) }, say("filter.clear")),
    );
  };
  const choices = html("span.choices", { role: "group", "aria-label": say("filter.verdict") }, verdicts);
  return { bar: html("div.filters", { role: "search" }, search, choices, selects.map(({ select }) => select), active), update };
}
