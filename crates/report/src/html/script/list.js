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
  const view = html("div.calls", filters.bar, list, html("div.pane", { id: "pane", tabindex: -1 }));
  Object.assign(listing, { address: null, open: null });
  listing.update = (wanted) => {
    filters.update(wanted);
    const address = addressOf({ ...wanted, call: null });
    if (address !== listing.address) {
      Object.assign(listing, { address, calls: callsMatching(wanted), rows: new Map() });
      fill(list, !listing.calls.length && note(say("filter.none"))).scrollTop = 0;
    }
    const call = CALL_BY_RECORDING.get(wanted.call) ?? listing.calls[0] ?? null;
    drawRows(list, Math.max(ROWS_AT_A_TIME, listing.calls.indexOf(call) + 2));
    view.classList.toggle("has-choice", CALL_BY_RECORDING.has(wanted.call));
    listing.rows.get(listing.open)?.removeAttribute("aria-current");
    listing.rows.get(call)?.setAttribute("aria-current", true);
    listing.rows.get(call)?.scrollIntoView({ block: "nearest" });
    if (call !== listing.open) showCall(call);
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
  showingMarks(marked, () => (marked.hidden = !ownMarks.has(call)));
  const flags = [["broke", "fixed"].includes(shift) && chip(nameOf("change", shift), shift === "broke" ? "fail" : "pass"), marked];
  const href = addressOf({ ...route(), call: call.recording });
  return html("a.row", { href }, sign(call.verdict), html("b", { title: call.case }, callTitle(call)), html("span.flags", flags), html("span.gist", gist));
}

/** @param {Call | null} call */
function showCall(call) {
  stop();
  [listing.open, currentTurn] = [call, -1];
  fill(document.getElementById("pane"), call && callPane(call)).scrollTop = 0;
}
