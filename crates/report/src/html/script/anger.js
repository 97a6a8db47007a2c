// How angry the caller was, turn by turn.

/** @param {Call} call @returns {Point[]} */
const angerCurve = (call) => (call.scores?.conversation.anger ?? []).map((y, index) => ({ x: index + 1, y })).filter((point) => isKnown(point.y));

/** @param {Call} call @param {Call | undefined} earlier Its baseline. */
function angerChart(call, earlier) {
  const judged = call.turns.map((turn) => ({ x: turn.number, y: turn.understood?.anger })).filter((point) => point.y >= 1 && point.y <= 5);
  const series = [
    { name: say(call.reactions ? "anger.reacting" : "anger.scripted"), points: angerCurve(call), style: "series-0" },
    { name: say("anger.by_bot"), points: judged, style: "series-1" },
    { name: say("run.baseline"), points: earlier?.reactions ? angerCurve(earlier) : [], style: "baseline" },
  ].filter(({ points }) => points.length > 0);
  const last = Math.max(0, ...series.map(({ points }) => points.at(-1).x));
  if (last < 2) return null;
  const layout = {
    title: say("anger.title"),
    x: {
      range: [1, last],
      ticks: Array.from({ length: last }, (_, index) => index + 1),
      write: (number) => (number > call.turns.length && number === last ? say("anger.end") : say("turn.title", { number })),
    },
    y: { range: [1, 5], ticks: [1, 3, 5], write: String },
    height: 104,
    inset: 16,
  };
  const ending = call.reactions && html("span.dim", ` · ${nameOf("ending", call.reactions.ending)}`);
  return html("section.anger", html("h3", say("anger.title"), ending), lineChart(layout, series));
}
