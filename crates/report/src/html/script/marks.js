// The reader's own marks: whether each verdict is right. They stay in the browser until they are saved as a file.

/** @typedef {{judged: string, verdict: string, note: string, marked_at: string}} OwnMark `verdict` is the reviewer's. */

/** @type {Map<Call, OwnMark>} */
const ownMarks = new Map(CALLS.map((call) => [call, recall(`mark.${call.id}`, null)]).filter(([, mark]) => mark));
let reviewer = recall("reviewer", "");
/** Some marks would be lost with the page. */
let marksAreAtRisk = false;

/** @param {Call} call @param {OwnMark | null} mark */
function keepMark(call, mark) {
  if (mark) ownMarks.set(call, mark);
  else ownMarks.delete(call);
  marksAreAtRisk ||= !remember(`mark.${call.id}`, mark);
}

/** The same verdict again takes the mark back. @param {Call} call @param {string} verdict */
function markAs(call, verdict) {
  const earlier = ownMarks.get(call);
  const mark = { judged: call.verdict, verdict, note: earlier?.note ?? "", marked_at: new Date().toISOString() };
  keepMark(call, earlier?.verdict === verdict ? null : mark);
  showMarks();
}

/** The verdicts that a call could have had instead. @param {Call} call */
const otherVerdicts = (call) => ["fail", "pass"].filter((verdict) => verdict !== call.verdict);

/** Goes through the other verdicts, and then takes the mark back. @param {Call} call */
function markWrong(call) {
  const others = otherVerdicts(call);
  markAs(call, others[Math.min(others.indexOf(ownMarks.get(call)?.verdict) + 1, others.length - 1)]);
}

/** Has an element brought up to date as marks change. @param {Element} element @param {() => void} update */
function showingMarks(element, update) {
  element.classList.add("shows-marks");
  element.addEventListener("marks", update);
  update();
  return element;
}

function showMarks() {
  document.querySelectorAll(".shows-marks").forEach((element) => element.dispatchEvent(new Event("marks")));
}

/** @param {Call} call */
function markControls(call) {
  const choice = (verdict, label) => {
    const button = html("button", { type: "button", "data-verdict": verdict, onclick: () => markAs(call, verdict) }, label);
    return showingMarks(button, () => button.setAttribute("aria-pressed", ownMarks.get(call)?.verdict === verdict));
  };
  const wrong = (verdict) => choice(verdict, say(call.verdict === "inconclusive" ? `marks.should_${verdict}` : "marks.wrong"));
  const oninput = () => keepMark(call, { ...ownMarks.get(call), note: remark.value });
  const remark = html("input.remark", { type: "text", placeholder: say("marks.note"), "aria-label": say("marks.note"), oninput });
  showingMarks(remark, () => Object.assign(remark, { hidden: !ownMarks.has(call), value: ownMarks.get(call)?.note ?? "" }));
  const choices = html("span.choices", { role: "group", "aria-label": say("marks.ask") }, choice(call.verdict, say("marks.right")), otherVerdicts(call).map(wrong));
  return html("div.marking", html("span.dim", say("marks.ask")), choices, remark);
}

function saveMarksButton() {
  const button = html("button.primary", { type: "button", id: "marks", onclick: openMarksDialog });
  return showingMarks(button, () => Object.assign(button, { hidden: !ownMarks.size, textContent: say("marks.save", { count: ownMarks.size }) }));
}

function openMarksDialog() {
  const name = html("input", { type: "text", id: "reviewer", required: true, pattern: ".*\\S.*", value: reviewer, autocomplete: "name" });
  const forget = () => {
    if (!confirm(say("marks.forget_sure", { count: ownMarks.size }))) return;
    [...ownMarks.keys()].forEach((call) => keepMark(call, null));
    showMarks();
    dialog.close();
  };
  const actions = [html("button", { type: "button", onclick: forget }, say("marks.forget")), html("button.primary", { type: "submit" }, say("marks.download"))];
  const form = html(
    "form",
    { method: "dialog", onsubmit: () => downloadMarks(name.value.trim()) },
    html("label", say("marks.reviewer"), name),
    note(say("marks.import"), " ", html("code", "voicerig marks DIR FILE")),
    html("div.actions", actions),
  );
  const dialog = openDialog(say("marks.save", { count: ownMarks.size }), form);
  name.focus();
}

/** @param {string} name */
function downloadMarks(name) {
  remember("reviewer", (reviewer = name));
  const marks = [...ownMarks].map(([call, mark]) => ({ call: call.id, case: call.case, reviewer, ...mark }));
  const file = new Blob([JSON.stringify({ version: 1, marks }, null, 2), "\n"], { type: "application/json" });
  html("a", { href: URL.createObjectURL(file), download: `marks-${name.replace(/[^\p{L}\p{N}]+/gu, "-")}.json` }).click();
  marksAreAtRisk = false;
}

addEventListener("beforeunload", (event) => marksAreAtRisk && ownMarks.size > 0 && event.preventDefault());
