// The reader's own marks: whether each verdict is right. They stay in the browser until they are saved as a file.

/**
 * `verdict` is the reviewer's. It is null once the mark is taken back, which keeps the note for the next mark.
 * @typedef {{judged: string, verdict: string | null, note: string, marked_at: string}} OwnMark
 */

/** Some marks would be lost with the page. */
let marksAreAtRisk = false;

/** The page keeps no copy, since another tab may change a mark at any time. @param {Call} call @returns {Partial<OwnMark>} */
const markOf = (call) => recall(`mark.${call.id}`, {});

const markedCalls = () => CALLS.filter((call) => markOf(call).verdict);

/** Any change renews the time, by which an import tells the later of two files. @param {Call} call @param {Partial<OwnMark>} changes */
function changeMark(call, changes) {
  const mark = { note: "", ...markOf(call), ...changes, marked_at: new Date().toISOString() };
  if (!remember(`mark.${call.id}`, mark.verdict || mark.note ? mark : null)) marksAreAtRisk = true;
  showMarks();
}

/** @param {Call} call @param {string | null} verdict */
const markAs = (call, verdict) => changeMark(call, { judged: call.verdict, verdict });

/** What is typed next is a note, and no shortcut. @param {Call} call @param {string} verdict */
function markWithNote(call, verdict) {
  markAs(call, verdict);
  const remark = document.querySelector(".remark");
  remark.focus();
  remark.setSelectionRange(remark.value.length, remark.value.length);
}

/** The verdicts that a call could have had instead. @param {Call} call */
const otherVerdicts = (call) => ["fail", "pass"].filter((verdict) => verdict !== call.verdict);

/** Goes round the other verdicts. @param {Call} call */
function markWrong(call) {
  const others = otherVerdicts(call);
  markWithNote(call, others[(others.indexOf(markOf(call).verdict) + 1) % others.length]);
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
    const button = html("button", { type: "button", "data-verdict": verdict, onclick: () => markWithNote(call, verdict) }, label);
    return showingMarks(button, () => button.setAttribute("aria-pressed", markOf(call).verdict === verdict));
  };
  const wrong = (verdict) => choice(verdict, say(call.verdict === "inconclusive" ? `marks.should_${verdict}` : "marks.wrong"));
  const choices = html("span.choices", { role: "group", "aria-label": say("marks.ask") }, choice(call.verdict, say("marks.right")), otherVerdicts(call).map(wrong));
  return html("div.marking", html("span.dim", say("marks.ask")), choices);
}

/** It has a row of its own, so that no button moves from under the pointer when it appears. @param {Call} call */
function markNote(call) {
  const catchUp = () => {
    const written = markOf(call).note ?? "";
    if (remark.value !== written) remark.value = written;
  };
  // A tab that was asleep has missed what another wrote, so it looks again before each edit.
  const edits = { onbeforeinput: catchUp, oninput: () => changeMark(call, { note: remark.value }) };
  const remark = html("input.remark", { type: "text", placeholder: say("marks.note"), "aria-label": say("marks.note"), ...edits });
  const row = html("div.marking", remark, html("button", { type: "button", id: "unmark", onclick: () => markAs(call, null) }, say("marks.take_back")));
  return showingMarks(row, () => {
    catchUp();
    row.hidden = !markOf(call).verdict;
  });
}

function saveMarksButton() {
  const button = html("button.primary", { type: "button", id: "marks", onclick: openMarksDialog });
  return showingMarks(button, () => {
    const count = markedCalls().length;
    Object.assign(button, { hidden: !count, textContent: say("marks.save", { count }) });
  });
}

function openMarksDialog() {
  const name = nameField();
  const forget = () => {
    if (!confirm(say("marks.forget_sure", { count: markedCalls().length }))) return;
    CALLS.forEach((call) => remember(`mark.${call.id}`, null));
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
  const dialog = openDialog(say("marks.save", { count: markedCalls().length }), form);
  name.focus();
}

/** @param {string} reviewer */
function downloadMarks(reviewer) {
  remember("reviewer", reviewer);
  const marks = markedCalls().map((call) => ({ call: call.id, case: call.case, reviewer, ...markOf(call) }));
  const file = new Blob([JSON.stringify({ version: 1, marks }, null, 2), "\n"], { type: "application/json" });
  html("a", { href: URL.createObjectURL(file), download: `marks-${reviewer.replace(/[^\p{L}\p{N}]+/gu, "-")}.json` }).click();
  marksAreAtRisk = false;
}

["storage", "focus", "pageshow"].forEach((event) => addEventListener(event, showMarks));
addEventListener("beforeunload", (event) => marksAreAtRisk && markedCalls().length > 0 && event.preventDefault());
