// One call: its verdict, its timeline and its turns, with the baseline's beside them.

let showsBaseline = true;

/** @param {Call} call */
function callTitle(call) {
  const { passed, failed, inconclusive } = CASES.get(call.case);
  return passed + failed + inconclusive > 1 ? `${call.case} #${call.repeat + 1}` : call.case;
}

/** @param {Call} call */
function callPane(call) {
  const earlier = showsBaseline ? baselineOf(call) : undefined;
  const sides = earlier ? [{ call, title: say("run.candidate") }, { call: earlier, title: say("run.baseline") }] : [{ call, title: null }];
  const turnCount = Math.max(...sides.map((side) => side.call.turns.length));
  const turnRow = (_, index) =>
    html("section.turn", { class: earlier && "paired", "data-turn": index }, sides.map((side) => turnPanel(side.call, side.call.turns[index], side.title)));
  const wholeCall = [...call.checks, ...CASES.get(call.case).checks];
  return html(
    "article.call",
    callHeader(call),
    callNotices(call),
    html("div.listen", timelines(sides)),
    wholeCall.length > 0 && html("section.whole", checkList(call, wholeCall)),
    call.greeting && html("dl.greeting", html("dt", say("call.greeting")), html("dd", call.greeting)),
    Array.from({ length: turnCount }, turnRow),
    angerChart(call, earlier),
    html("p.note", say("call.recording"), " ", html("code", call.recording)),
  );
}

const backLink = () => html("a.back", { href: addressOf({ ...route(), call: null }) }, say("call.back"));

/** @param {Call} call */
function callHeader(call) {
  const shift = CASE_CHANGES.get(call.case)?.shift;
  const score = call.scores?.response.score;
  const labels = [
    shift && chip(nameOf("change", shift), { broke: "fail", fixed: "pass" }[shift]),
    chip(nameOf("severity", call.severity), call.severity === "critical" && call.verdict === "fail" ? "fail" : null),
    [call.scenario, call.intensity && nameOf("intensity", call.intensity), call.role, call.priority, ...call.tags].filter(Boolean).map((label) => chip(label)),
    !IS_SYNTHESIS && chip(nameOf("origin", call.caller_origin ?? "text")),
    isKnown(score) && chip(say("call.score", { score })),
  ];
  const toggle = () => {
    showsBaseline = !showsBaseline;
    showCall(call);
    document.getElementById("beside").focus();
  };
  const beside = baselineOf(call) && html("button", { type: "button", id: "beside", "aria-pressed": showsBaseline, onclick: toggle }, say("call.beside"));
  const reviewed = REVIEWED.get(call.recording);
  return html(
    "header",
    backLink(),
    html("div.title", badge(call.verdict), html("h2", callTitle(call)), beside),
    html("div.labels", html("div.chips", labels, reviewed?.disputes.map(disputeChip)), markControls(call)),
    markNote(call),
    reviewed?.marks.map(opinion),
  );
}

/** @param {Call} call */
function callNotices(call) {
  const { network } = call;
  return [
    call.rig_fault && notice("inconclusive", html("b", say("call.rig_fault")), " ", worded(call.rig_fault), " ", say("call.not_the_bot")),
    call.not_connected && notice("inconclusive", html("b", say("column.not_connected")), " ", call.not_connected.reason),
    flatterApologies(call).map(({ turn, reason }) => notice("fail", html("b", say("call.flatter", { turn })), " ", worded(reason))),
    call.bench_notes.map((text) => notice("note", worded(text))),
    call.handoff && notice("note", say("call.handoff", { reason: worded(call.handoff) })),
    call.telemetry_is_ambiguous && notice("note", say("call.ambiguous")),
    network && note(say("call.network", { codec: written(network.codec), jitter: millis(network.jitter_ms), round_trip: millis(network.round_trip_ms) })),
  ];
}
