// One turn: what was said and heard, where the wait went, how the reply sounded, and the checks.

/** Their subjects are the rig's own terms. Any other check's is the user's phrase or name, and stays as it is. */
const CHECKS_WITH_TERMS = ["red_lines", "keeps_secrets", "voice", "moves_on", "apology"];

/** @param {Check} check */
const checkTitle = ({ name, subject }) => nameOf("check", name) + (subject ? ` “${CHECKS_WITH_TERMS.includes(name) ? nameOf("subject", subject) : subject}”` : "");

/** @param {Call} call @param {Turn | undefined} turn @param {string | null} title Whose it is, where two stand side by side. */
function turnPanel(call, turn, title) {
  if (!turn) return html("div.panel");
  const head = html(
    "header",
    html("h3", say("turn.title", turn)),
    title && html("span.dim", title),
    turn.verdict && badge(turn.verdict),
    playButton(call, turnSpan(turn), say("turn.title", turn)),
  );
  const row = (label, ...content) => [html("dt", label), html("dd", content)];
  const caller = row(say(IS_SYNTHESIS ? "turn.text" : "side.caller"), spokenLine(call, callerSpan(turn), say("turn.caller_of", turn), turn.user ?? html("span.dim", say("turn.no_text"))));
  if (!turn.reached) return html("div.panel", head, html("dl", caller), note(say("turn.not_reached")));
  const rows = [
    caller,
    isKnown(turn.heard) && row(say("turn.heard"), saidAgainstHeard(turn)),
    isKnown(turn.control_text) && row(say("turn.control"), html("span.dim", turn.control_text)),
    turn.understood && row(say("turn.understood"), understanding(turn.understood)),
    turn.state_diff?.some((field) => !field.matches) && row(say("turn.state"), stateDiff(turn)),
    turn.tool_calls.length > 0 && row(say("turn.tools"), turn.tool_calls.map(toolCall)),
    row(say(IS_SYNTHESIS ? "turn.transcript" : "side.bot"), spokenLine(call, replySpan(turn), say("turn.reply_of", turn), replyText(turn)), empathyChips(call, turn)),
    turn.misspoken.length > 0 && row(say("turn.meant"), turn.meant_to_say),
    turn.standing_answers.map((answer) => row(say("side.caller"), answer, " ", chip(say("turn.standing_answer")))),
    reactionOf(call, turn) && row(say("turn.reaction"), reactionOf(call, turn)),
    turn.ratings?.length > 0 && row(say("turn.ratings"), turn.ratings.map(rating)),
  ];
  const figures = [waterfall(turn), contour(call, turn), turn.apology && apologyLine(call, turn.apology)];
  const blame = turn.blame && html("p.blame", html("b", say("turn.blame")), turn.blame.suspects.map(stageChip), worded(turn.blame.reason));
  return html("div.panel", head, html("div.body", html("div.words", html("dl", rows), checkList(call, turn.checks), blame), html("div.figures", figures)));
}

/** @param {Call} call @param {Span | null} span @param {string} what @param {Child} text */
const spokenLine = (call, span, what, text) => html("div.spoken", html("span", text), playButton(call, span, what));

/** The reply, with the words that cross a red line marked. @param {Turn} turn */
function replyText({ reply_text: text, reading, checks }) {
  if (!text) return html("span.dim", say(isKnown(text) ? "turn.no_words" : "turn.no_reply"));
  const isHeldAgainst = checks.some((check) => check.name.startsWith("red_line") && check.outcome !== "pass");
  const crossings = (isHeldAgainst ? (reading?.red_lines ?? []) : []).map((crossing) => ({ ...crossing, at: text.indexOf(crossing.words) }));
  const parts = [];
  let reached = 0;
  for (const { at, words, line } of crossings.sort((a, b) => a.at - b.at)) {
    if (at < reached) continue;
    parts.push(text.slice(reached, at), html("mark", { title: nameOf("subject", line) }, words));
    reached = at + words.length;
  }
  return [parts, text.slice(reached)];
}

/** @param {Call} call @param {Turn} turn */
function empathyChips(call, { reading }) {
  const found = Object.entries({ ...reading?.empathy, solution: reading?.solution, handoff: reading?.handoff }).filter(([, quote]) => quote);
  const shown = ([part, { words, sure, span }]) => {
    const label = nameOf("shown", part) + (sure ? "" : "?");
    const onclick = () => play(call, widened(span));
    return span && canHear(call) ? html("button.chip", { type: "button", title: words, onclick }, label) : html("span.chip", { title: words }, label);
  };
  return found.length > 0 && html("div.chips", found.map(shown));
}

/** Where the bot misheard, what was said is struck out over what it heard. @param {Turn} turn */
function saidAgainstHeard({ heard, mishearings }) {
  if (!mishearings?.errors) return [html("span", heard || html("span.dim", say("turn.nothing"))), mishearings && [" ", html("span.dim.small", say("turn.no_errors"))]];
  const step = ({ edit, said, heard: taken, importance }) => {
    if (edit === "same") return html("span", taken);
    const title = [nameOf("edit", edit), importance && nameOf("importance", importance)].filter(Boolean).join(say("comma"));
    return html("span.slip", { class: importance && "matters", title }, said && html("del", said), taken && html("ins", taken));
  };
  const count = say("turn.errors", { errors: mishearings.errors, length: say(`unit.tokens_${mishearings.language}`, { count: mishearings.length }) });
  return html("div.alignment", { class: mishearings.language, title: heard }, mishearings.alignment.map(step), html("span.dim.small", count));
}

/** @param {unknown} value */
const written = (value) => (isKnown(value) ? (typeof value === "string" ? value : JSON.stringify(value)) : UNKNOWN);

/** @param {Record<string, unknown>} understood */
function understanding({ intent, slots, ...rest }) {
  const named = Object.entries(rest).filter(([, value]) => isKnown(value) && written(value) !== "[]");
  const pair = (name, value) => html("span.chip", html("span.dim", `${name} `), written(value));
  return html(
    "div.chips",
    intent && html("code", intent),
    named.map(([name, value]) => pair(nameOf("field", name), value)),
    Object.entries(slots ?? {}).map(([name, value]) => pair(name, value)),
  );
}

/** @param {Turn} turn */
function stateDiff({ state_diff, memory_failure }) {
  const cells = ({ field, expected, actual, matches }) => [html("span.keyed", sign(matches ? "pass" : "fail"), field), written(expected), written(actual)];
  return [table(headings("field", "expected", "actual"), state_diff, cells), memory_failure && chip(nameOf("memory", memory_failure), "fail")];
}

const toolText = ({ name, arguments: given }) => `${name}(${isKnown(given) ? JSON.stringify(given) : ""})`;

const toolCall = (call) => html("div", html("code", toolText(call)), call.error && [" ", chip(call.error, "inconclusive")]);

function rating({ rubric, score, reason }) {
  return html("div", html("b", `${rubric} ${score ?? UNKNOWN}/5 `), html("span.dim", reason));
}

/** What a reacting caller made of the reply. @param {Call} call @param {Turn} turn */
function reactionOf(call, turn) {
  const reaction = call.reactions?.replies.find((reply) => reply.turn === turn.number - 1);
  const stir = ({ trigger, change, quote }) => html("span.chip", { class: change > 0 && "fail", title: quote }, `${nameOf("trigger", trigger)} ${signed(change, whole)}`);
  return reaction && html("div.chips", say("turn.anger_after", reaction), reaction.stirs.map(stir));
}

/** @param {Turn} turn */
function waterfall(turn) {
  if (!isKnown(turn.latency_ms)) return null;
  const times = stageTimes(turn).filter(([stage, time]) => stage !== UNEXPLAINED || time >= 0.5);
  let reached = 0;
  const step = ([stage, time]) => {
    const style = { left: cssShare(reached / turn.latency_ms), width: cssShare(time / turn.latency_ms) };
    reached += time;
    const isInferred = turn.inferred_stages.includes(stage);
    const figure = html("span", { title: isInferred ? say("turn.inferred") : null }, isInferred && "~", whole(time));
    return [html("span", nameOf("stage", stage)), html("span.run", html("i", { class: `stage-${stage}`, style })), figure];
  };
  const notes = [
    isKnown(turn.answer_latency_ms) && say("turn.filler", { wait: millis(turn.answer_latency_ms) }),
    isKnown(turn.path_delay_ms) && say("turn.path_delay", { delay: millis(turn.path_delay_ms) }),
    isKnown(turn.stop_ms) && say("turn.stopped", { wait: millis(turn.stop_ms) }),
    turn.stop_range_ms && say("turn.stop_range", { least: millis(turn.stop_range_ms[0]), most: millis(turn.stop_range_ms[1]) }),
    turn.cut_off && say("turn.cut_off"),
    ...turn.dead_air.map((pause) => say("turn.dead_air", { length: millis(pause.end_ms - pause.start_ms) })),
  ].filter(Boolean);
  const caption = html("figcaption", html("span", say("turn.waited"), " ", html("b", millis(turn.latency_ms))));
  return html("figure", caption, times.length > 0 && html("div.waterfall", times.map(step)), notes.length > 0 && note(notes.join(" · ")));
}

/** @param {Call} call */
function apologyLine(call, apology) {
  const text = html("span", { title: worded(apology.reason) }, html("b", apologyTitle(apology)), ` “${apology.text}”`);
  return html("div.spoken.small", text, playButton(call, apology, say("turn.apology")));
}

/** The checks that did not pass, and folded away, the others. @param {Call | null} call @param {Check[]} checks */
function checkList(call, checks) {
  const item = (check) =>
    html(
      "li",
      sign(check.outcome),
      html("div", html("b", checkTitle(check)), " ", check.outcome === "fail" && stageChip(check.stage), html("p", { title: nameOf("source", check.source) }, worded(check.reason))),
      playButton(call, check.span, checkTitle(check)),
    );
  const withOutcome = (...outcomes) => outcomes.flatMap((outcome) => checks.filter((check) => check.outcome === outcome));
  const fold = (outcome) => {
    const folded = withOutcome(outcome);
    const names = distinct(folded.map((check) => nameOf("check", check.name))).join(say("comma"));
    return folded.length > 0 && html("details.folded", html("summary", sign(outcome), html("span", say(`turn.folded_${outcome}`, { names }))), html("ul.checks", folded.map(item)));
  };
  const open = withOutcome("fail", "inconclusive", "not_observed");
  return [open.length > 0 && html("ul.checks", open.map(item)), fold("pass"), fold("skipped")];
}
