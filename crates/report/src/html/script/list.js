// The calls that the filters leave, beside the one that is open.

const ROWS_AT_A_TIME = 100;

const listing = {
  /** @type {Call[]} */
  calls: [],
  /** @type {Map<Call, HTMLElement>} Those drawn so far. */
  rows: new Map(),
  /** The route that they are for, without its `call`. */
  address: null,
  /** @type {Call | null} */
  open: null,
  /** @type {(wanted: Route) => void} */
  update: null,
};

function callsView() {
  const filters = filterBar();
  const list = html("nav.call-list", { "aria-label": say("view.calls") });
  const pane = html("div.pane", { id: "pane", tabindex: -1 });
  const view = html("div.calls", filters.bar, list, pane);
  Object.assign(listing, { address: null, open: null });
  listing.update = (wanted) => {
    filters.update(wanted);
    const address = addressOf({ ...wanted, call: null });
    const isNewList = address !== listing.address;
    if (isNewList) {
      Object.assign(listing, { address, calls: callsMatching(wanted), rows: new Map() });
      fill(list, !listing.calls.length && note(say("filter.none"))).scrollTop = 0;
    }
    const call = (wanted.call ? CALL_BY_RECORDING.get(wanted.call) : listing.calls[0]) ?? null;
    const isNewChoice = view.classList.contains("has-choice") !== Boolean(wanted.call) || call !== listing.open;
    drawRows(list, Math.max(ROWS_AT_A_TIME, listing.calls.indexOf(call) + 2));
    view.classList.toggle("has-choice", Boolean(wanted.call));
    listing.rows.get(listing.open)?.removeAttribute("aria-current");
    listing.rows.get(call)?.setAttribute("aria-current", true);
    listing.rows.get(call)?.scrollIntoView({ block: "nearest" });
    if (isNewChoice && wanted.call) scrollTo(0, 0);
    if (!call || call !== listing.open) showCall(call);
    else if (isNewList || isNewChoice) highlightIn(pane, searchTerms(wanted.q));
    if (!filters.bar.contains(document.activeElement)) focusPane();
  };
  return view;
}

/** @param {HTMLElement} list @param {number} count How many it is to have, at least. */
function drawRows(list, count) {
  list.querySelector(".more")?.remove();
  listing.calls.slice(listing.rows.size, count).forEach((call) => listing.rows.set(call, list.appendChild(callRow(call))));
  const rest = listing.calls.length - listing.rows.size;
  if (rest > 0) list.append(moreButton(Math.min(rest, ROWS_AT_A_TIME), () => drawRows(list, listing.rows.size + ROWS_AT_A_TIME)));
}

/** @param {Call} call */
function callRow(call) {
  const shift = CASE_CHANGES.get(call.case)?.shift;
  const against = checksOf(call).filter((check) => check.outcome === call.verdict && call.verdict !== "pass");
  const gist = call.rig_fault ? say("call.rig_fault") : distinct(against.map((check) => nameOf("check", check.name))).join(say("comma")) || call.turns[0]?.user;
  const marked = html("span.chip", say("review.marked"));
  showingMarks(marked, () => (marked.hidden = !markOf(call).verdict));
  const flags = [["broke", "fixed"].includes(shift) && chip(nameOf("change", shift), shift === "broke" ? "fail" : "pass"), marked];
  const href = addressOf({ ...route(), call: call.recording });
  return html("a.row", { href }, sign(call.verdict), html("b", { title: call.case }, callTitle(call)), html("span.flags", flags), html("span.gist", gist), searchHits(call, searchTerms(route().q)));
}

/** @param {Call | null} call */
function showCall(call) {
  stop();
  [listing.open, currentTurn] = [call, -1];
  const [pane, wanted] = [document.getElementById("pane"), route()];
  const unknown = wanted.call && html("article.call", backLink(), notice("inconclusive", say("call.unknown", { call: wanted.call })));
  fill(pane, call ? callPane(call) : unknown).scrollTop = 0;
  highlightIn(pane, call ? searchTerms(wanted.q) : []);
}

/** The keys that scroll act where the focus is. */
function focusPane() {
  document.getElementById("pane")?.focus({ preventScroll: true });
}
