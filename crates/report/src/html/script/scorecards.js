// The two scorecards, which are never merged, and the figures of conversations, memory and tools.

/** Nothing where there is no figure. @param {string} label @param {{count: number, of: number} | undefined} share @param {boolean} isFault More is worse. */
function shareRow(label, share, isFault = false) {
  if (!(share?.of > 0)) return null;
  const value = html("span.value", html("b", percent(ratio(share))), html("span.dim", `${whole(share.count)}/${whole(share.of)}`));
  return html("li", { class: isFault && "fault" }, html("span", label), meter(ratio(share)), value);
}

/** @param {string} label @param {{mean: number | null, n: number}} mean @param {number} [most] Its scale's end. */
function meanRow(label, { mean, n }, most) {
  if (!isKnown(mean)) return null;
  return html("li", html("span", label), most ? meter(mean / most) : html("span"), html("span.value", html("b", decimal(mean)), html("span.dim", `n=${whole(n)}`)));
}

/** @param {Record<string, {count: number, of: number}>} passes */
const checkRows = (passes) => Object.entries(passes).map(([name, share]) => shareRow(nameOf("check", name), share));

/** @param {...Child} rows */
function scoreList(...rows) {
  const list = html("ul.scores", rows);
  return list.children.length > 0 && list;
}

function scorecardsPart() {
  if (IS_SYNTHESIS) return null;
  const cards = RESULTS.scorecards;
  const before = DATA.baseline?.results.scorecards;
  const [memory, tools] = [memoryCard(cards.memory), scoreList(checkRows(cards.tools))];
  return section(
    "scorecards",
    html("div.pair", recognitionCard(cards.recognition, before?.recognition), responseCard(cards.response, before?.response)),
    conversationCard(cards.conversations),
    (memory || tools) && html("div.pair", memory, tools && card(say("score.tools"), tools)),
  );
}

/** @param {string} value @param {string} unit @param {string | false} was */
const headlineScore = (value, unit, was) => html("p.score", html("b", value), html("span", unit), was && html("span.dim", say("tile.was", { value: was })));

function recognitionCard(scores, before) {
  const error = scores.anger_error.mean;
  const rows = scoreList(
    shareRow(say("score.anger_within_one"), scores.anger_within_one),
    shareRow(say("score.taken_for_mild"), scores.taken_for_mild, true),
    shareRow(say("score.cause"), scores.cause),
    meanRow(say("score.anger_bias"), scores.anger_bias),
  );
  const headline = isKnown(error) && headlineScore(decimal(error, 2), say("score.anger_error"), isKnown(before?.anger_error.mean) && decimal(before.anger_error.mean, 2));
  return card([say("score.recognition"), html("span.dim", say("score.recognition_about"))], headline, rows || note(say("score.no_recognition")));
}

function responseCard(scores, before) {
  const crossed = Object.entries(scores.red_lines).map(([line, count]) => chip(`${nameOf("subject", line)} ${whole(count)}`, "fail"));
  const rows = scoreList(
    shareRow(say("score.zeroed"), scores.zeroed, true),
    meanRow(say("score.empathy"), scores.empathy, 3),
    ["understanding", "validation", "ownership"].map((part) => shareRow(nameOf("shown", part), scores[part])),
    checkRows(scores.items),
  );
  const headline = isKnown(scores.score) && headlineScore(whole(scores.score), say("score.of_100"), isKnown(before?.score) && whole(before.score));
  const title = [say("score.response"), html("span.dim", say("score.response_about"))];
  return card(title, headline, crossed.length > 0 && html("div.chips", crossed), rows || note(say("score.no_response")));
}

/** @param {Record<string, object>} scenarios */
function conversationCard(scenarios) {
  const totals = Object.entries(scenarios);
  const cellOf = (value) => ("mean" in value ? isKnown(value.mean) && decimal(value.mean) : value.of > 0 && `${whole(value.count)} / ${whole(value.of)}`);
  const columns = ["empathy", "calmness", "anger_falls", "converted", "escalated"].filter((key) => totals.some(([, total]) => cellOf(total[key])));
  if (!columns.length) return null;
  const cells = ([scenario, total]) => [scenario, figure(whole(total.conversations)), ...columns.map((key) => figure(cellOf(total[key]) || UNKNOWN))];
  const heads = [say("filter.scenario"), say("view.calls"), ...columns.map((key) => say(`score.${key}`))];
  return card(say("score.conversations"), table(heads, totals, cells), !columns.includes("calmness") && note(say("score.scripted")));
}

function memoryCard(memory) {
  if (!["task_completion", "state_accuracy", "reference_accuracy"].some((key) => memory[key].of > 0) && !memory.reask_rate.count) return null;
  const rows = scoreList(
    ["task_completion", "state_accuracy", "reference_accuracy"].map((key) => shareRow(say(`score.${key}`), memory[key])),
    shareRow(say("score.reask_rate"), memory.reask_rate, true),
    meanRow(say("score.mean_turns"), memory.mean_turns),
  );
  const classes = Object.entries(memory.failures).map(([kind, count]) => {
    const isDominant = memory.dominant.includes(kind);
    return chip([`${nameOf("memory", kind)} ${whole(count)}`, isDominant && ` · ${say("score.dominant")}`], isDominant ? "fail" : null);
  });
  const points = memory.by_depth.map((share, index) => ({ x: index + 1, y: ratio(share), title: `${share.count} / ${share.of}` })).filter((point) => isKnown(point.y));
  const x = { range: [1, memory.by_depth.length], ticks: points.map((point) => point.x), write: String, title: say("score.depth") };
  const layout = { title: say("score.by_depth"), x, y: { range: [0, 1], ticks: [0, 0.5, 1], write: percent }, height: 130 };
  return card(say("score.memory"), rows, classes.length > 0 && html("div.chips", classes), points.length > 1 && lineChart(layout, [{ name: layout.title, points }]));
}
