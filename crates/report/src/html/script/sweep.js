// Robustness curves: how a measure changes as the audio gets worse. `docs/guides/asr.md` describes the data.

const SWEEP = DATA.sweep;
const EVERYONE = "all";

function sweepPart() {
  if (!SWEEP) return null;
  const points = [SWEEP.clean, ...SWEEP.curves.flatMap((curve) => curve.points)];
  const measures = distinct(points.flatMap((point) => Object.keys(point.rates)));
  const facets = [EVERYONE, ...distinct(points.flatMap((point) => point.groups.map((group) => group.by)))];
  const chosen = { measure: measures[0], facet: facets.includes("emotion") ? "emotion" : EVERYONE };
  const curves = html("div.curves");
  const draw = () => fill(curves, SWEEP.curves.map((curve) => curveCard(curve, chosen.measure, chosen.facet)));
  const choice = (kind, options) =>
    options.length > 1 &&
    chooser(say(`sweep.${kind}`), options.map((option) => [option, nameOf(kind, option)]), chosen[kind], (value) => draw((chosen[kind] = value)));
  const unmeasured = sum(points.map((point) => point.unmeasured));
  const confusion = ({ said, heard, count, importance }) => [said || UNKNOWN, heard || UNKNOWN, importance.map((kind) => chip(nameOf("importance", kind))), figure(whole(count))];
  return section(
    "sweep",
    note([say("sweep.about", { subject: SWEEP.subject, count: SWEEP.items.length, seed: String(SWEEP.seed) }), ...SWEEP.base].join(" · ")),
    SWEEP.stopped && notice("inconclusive", say("caveat.stopped", { reason: SWEEP.stopped })),
    unmeasured > 0 && notice("inconclusive", say("sweep.unmeasured", { count: unmeasured })),
    SWEEP.synthesised_only && notice("note", say("caveat.synthesised")),
    SWEEP.black_box && notice("note", say("sweep.black_box")),
    breakingPoints(),
    html("div.choosers", choice("measure", measures), choice("facet", facets)),
    measures.length > 0 && draw(),
    SWEEP.confusions.length > 0 && card(say("sweep.confusions"), table([say("turn.said"), say("turn.heard"), "", say("column.times")], SWEEP.confusions, confusion, 8)),
  );
}

function breakingPoints() {
  const found = SWEEP.curves.flatMap((curve) => curve.breaking_points.map((point) => ({ curve, ...point })));
  found.sort((a, b) => isKnown(b.fails_at) - isKnown(a.fails_at));
  const cells = ({ curve, measure, limit, fails_at, finding }) => [
    html("span.keyed", sign(isKnown(fails_at) ? "fail" : "pass"), curve.name),
    nameOf("measure", measure),
    figure(percent(limit)),
    worded(finding),
  ];
  return found.length > 0 && card(say("sweep.breaking"), table([say("column.condition"), say("sweep.measure"), ...headings("limit", "finding")], found, cells, 6));
}

/** From the clean condition at the left, through the curve's own in order. @param {string} measure @param {string} facet */
function curveCard(curve, measure, facet) {
  const levelled = curve.points.every((point) => isKnown(point.level));
  const [first, last] = [curve.points[0]?.level, curve.points.at(-1)?.level];
  const planned = curve.points.filter((point) => !point.searched).length;
  const placeOfLevel = scale([first, last], [1, Math.max(1, planned)]);
  const places = [{ ...SWEEP.clean, label: say("sweep.clean"), x: 0 }, ...curve.points.map((point, index) => ({ ...point, x: levelled ? placeOfLevel(point.level) : index + 1 }))];
  const names = facet === EVERYONE ? [null] : distinct(places.flatMap((place) => place.groups.filter(({ by }) => by === facet).map(({ name }) => name)));
  const rateAt = (place, name) => (name === null ? place : place.groups.find((group) => group.by === facet && group.name === name))?.rates[measure];
  const titleOf = (name) => (name === null ? nameOf("measure", measure) : nameOf(facet, name));
  const described = (rate) => `${percent(rate.value, 1)} (${say("range", { low: percent(rate.low), high: percent(rate.high) })})`;
  const series = names.slice(0, CHART_STYLES).map((name) => ({
    name: titleOf(name),
    points: places.filter((place) => rateAt(place, name)).map((place) => {
      const rate = rateAt(place, name);
      // Names have no order, and the clean condition no level, so no line leads from them.
      return { x: place.x, y: rate.value, low: rate.low, high: rate.high, standsAlone: !levelled || place.x === 0, title: `${titleOf(name)}, ${place.label}: ${described(rate)}` };
    }),
  }));
  const breaking = curve.breaking_points.find((point) => point.measure === measure && isKnown(point.fails_at));
  const layout = {
    title: curve.name,
    x: {
      range: [0, Math.max(1, places.at(-1).x)],
      ticks: places.filter((place) => !place.searched).map((place) => place.x),
      write: (x) => places.find((place) => place.x === x).label,
      title: nameOf("axis", curve.axis),
    },
    y: { range: rangeFromZero(series.flatMap((line) => line.points.map((point) => point.high)), 0.1), write: percent },
    inset: 20,
  };
  const rule = (x, y) => breaking && levelled && chartRule(x(placeOfLevel(breaking.fails_at)), y(0), say("sweep.breaks"), "end");
  const cells = (place) => [place.label, ...names.map((name) => figure(rateAt(place, name) ? described(rateAt(place, name)) : UNKNOWN))];
  return card(
    curve.name,
    lineChart(layout, series, rule),
    names.length > CHART_STYLES && note(say("sweep.some_drawn", { some: CHART_STYLES, count: names.length })),
    html("details", html("summary", say("sweep.figures")), table([say("column.condition"), ...names.map(titleOf)], places, cells, 30)),
  );
}
