// A sweep against its baseline: the verdict, the rates that moved, and the trials that got worse. `html/sweep.rs` writes the data.

const SWEPT = DATA.sweep_comparison;
const ALL_CONDITIONS = "all conditions";

function sweepComparisonPart() {
  if (!SWEPT) return null;
  const { verdict, doubts, changes, worse, worse_count } = SWEPT;
  const words = html("div", html("h1", nameOf("gate", verdict)), html("p", nameOf("swept", verdict)));
  const isOverall = (change) => change.condition === ALL_CONDITIONS;
  const moved = [...changes.filter(isOverall), ...changes.filter((change) => !isOverall(change) && change.trend !== "same")];
  const change = ({ condition, measure, baseline, candidate, trend }) => [
    condition === ALL_CONDITIONS ? say("swept.all_conditions") : condition,
    nameOf("measure", measure),
    figure(percent(baseline, 1)),
    figure(percent(candidate, 1)),
    trendBadge(trend),
  ];
  const heard = (text) => text || html("span.dim", isKnown(text) ? say("turn.nothing") : UNKNOWN);
  const trial = ({ item, condition, measures, said, baseline_heard, heard: now, sounds }) => [
    [html("b", item), html("div.chips", chip(condition), measures.map((measure) => chip(nameOf("measure", measure), "fail")))],
    said,
    heard(baseline_heard),
    heard(now),
    sounds.length ? sounds.map((sound) => clipPlayer(sound, item)) : UNKNOWN,
  ];
  const runs = [say("run.baseline"), say("run.candidate")];
  return html(
    "section.part.first",
    { id: "part-verdict" },
    html("div.banner", { class: verdict }, html("div.decision", icon(verdict), words)),
    doubts.map((doubt) => notice("inconclusive", worded(doubt))),
    moved.length > 0 && card(say("part.comparison"), table([say("column.condition"), say("sweep.measure"), ...runs, say("column.trend")], moved, change, 6)),
    worse.length > 0 &&
      card(
        say("swept.worse", { count: worse_count }),
        table([say("swept.item"), say("turn.said"), ...runs, say("swept.audio")], worse, trial, 10),
        worse_count > worse.length && note(say("swept.some", { some: worse.length })),
      ),
  );
}

/** One plays at a time. @param {string} sound Ogg Opus, in base 64. @param {string} what */
function clipPlayer(sound, what) {
  const onplay = ({ target }) => document.querySelectorAll("audio").forEach((other) => other !== target && other.pause());
  return html("audio", { controls: true, src: `data:audio/ogg;base64,${sound}`, "aria-label": say("audio.hear", { what }), onplay });
}
