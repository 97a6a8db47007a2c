// Axes and line charts, in SVG.

/** @typedef {{x: number, y: number, low?: number, high?: number, title?: string, isUncertain?: boolean, standsAlone?: boolean}} Point */
/** @typedef {{name: string, points: Point[], style?: string}} Series */
/** @typedef {{range: number[], ticks?: number[], write: (value: number) => string, title?: string}} Axis */

const CHART_STYLES = 6;
/** Series differ in shape as well as in colour. */
const MARKERS = [
  "m-3.5 0a3.5 3.5 0 107 0a3.5 3.5 0 10-7 0",
  "m-3.2-3.2h6.4v6.4h-6.4z",
  "m0-4.3l4.2 7.5h-8.4z",
  "m0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z",
  "m0 4.3l4.2-7.5h-8.4z",
  "m-1.5-4h3v2.5h2.5v3h-2.5v2.5h-3v-2.5h-2.5v-3h2.5z",
];

/** @param {number[]} from @param {number[]} to @returns {(value: number) => number} */
function scale([low, high], [start, end]) {
  return (value) => (high === low ? (start + end) / 2 : start + ((value - low) / (high - low)) * (end - start));
}

/** A round step that parts a length into no more than about `count`. @param {number} length @param {number} count */
function roundStep(length, count) {
  const rough = (length || 1) / Math.max(1, count);
  const decade = 10 ** Math.floor(Math.log10(rough));
  return decade * [1, 2, 5, 10].find((factor) => decade * factor >= rough);
}

/** @param {number} low @param {number} high @param {number} count */
function ticksWithin(low, high, count) {
  const step = roundStep(high - low, count);
  const first = Math.ceil(low / step - 1e-9);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, index) => Number(((first + index) * step).toPrecision(12)));
}

/** From zero to a round number above the values. @param {number[]} values @param {number} least */
function rangeFromZero(values, least) {
  const most = values.reduce((top, value) => Math.max(top, value ?? 0), least);
  const step = roundStep(most, 4);
  return [0, Math.ceil(most / step) * step];
}

/** By nearest rank, as in the results. @param {number[]} sorted @param {number} share */
const quantile = (sorted, share) => sorted[Math.max(0, Math.ceil(sorted.length * share - 1e-9) - 1)];

/**
 * @param {{title: string, x: Axis, y: Axis, height?: number, inset?: number}} layout
 * @param {(x: (value: number) => number, y: (value: number) => number) => Child} marks
 */
function chart({ title, x: across, y: up, height = 190, inset = 12 }, marks) {
  const box = fitted((width) => {
    const levels = up.ticks ?? ticksWithin(...up.range, 4);
    const left = 12 + 6.5 * Math.max(...levels.map((level) => up.write(level).length));
    const bottom = height - (across.title ? 36 : 20);
    const [x, y] = [scale(across.range, [left + inset, width - 14 - inset]), scale(up.range, [bottom, 16])];
    const level = (value) => [
      svg("line.grid", { x1: left, x2: width, y1: y(value), y2: y(value) }),
      svg("text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, up.write(value)),
    ];
    let clearFrom = -Infinity;
    const tick = (value) => {
      const halfWidth = 3.3 * across.write(value).length + 3;
      if (x(value) - halfWidth < clearFrom) return null;
      clearFrom = x(value) + halfWidth;
      return svg("text", { x: x(value), y: bottom + 15, "text-anchor": "middle" }, across.write(value));
    };
    const ticks = (across.ticks ?? ticksWithin(...across.range, width / 80)).toSorted((a, b) => x(a) - x(b));
    const caption = across.title && svg("text.title", { x: (left + width) / 2, y: height - 4, "text-anchor": "middle" }, across.title);
    return svg("svg.chart", { width, height, role: "img", "aria-label": title }, levels.map(level), ticks.map(tick), caption, marks(x, y));
  });
  return furnish(box, [], [{ style: { height: `${height}px` } }]);
}

/** @param {Parameters<typeof chart>[0]} layout @param {Series[]} series @param {Parameters<typeof chart>[1]} [under] */
function lineChart(layout, series, under) {
  const lines = (x, y) =>
    series.map(({ name, points, style }, index) => {
      const aside = (point) => (point.standsAlone ? 7 * (index - (series.length - 1) / 2) : 0);
      const at = (point, value) => `${(x(point.x) + aside(point)).toFixed(1)},${y(value).toFixed(1)}`;
      const joined = points.filter((point) => !point.standsAlone);
      const bounded = joined.filter((point) => isKnown(point.low));
      const whiskers = points.filter((point) => isKnown(point.low) && (point.standsAlone || joined.length < 2));
      const band = [...bounded.map((point) => at(point, point.high)), ...bounded.reverse().map((point) => at(point, point.low))];
      const marker = (point) => {
        const title = point.title ?? `${name}: ${layout.y.write(point.y)}`;
        return svg("path.marker", { class: point.isUncertain && "hollow", d: `M${at(point, point.y)}${MARKERS[index % CHART_STYLES]}` }, svg("title", title));
      };
      return svg(
        "g.series",
        { class: style ?? `series-${index % CHART_STYLES}` },
        svg("polygon.band", { points: band.join(" ") }),
        svg("polyline", { points: joined.map((point) => at(point, point.y)).join(" ") }),
        whiskers.map((point) => svg("path.whisker", { d: `M${at(point, point.low)}L${at(point, point.high)}` })),
        points.map(marker),
      );
    });
  return html("figure", legend(series), chart(layout, (x, y) => [under?.(x, y), lines(x, y)]));
}

/** @param {Series[]} series */
function legend(series) {
  const entry = ({ name, style }, index) => {
    const sample = [svg("polyline", { points: "0,6 22,6" }), svg("path.marker", { d: `M11,6${MARKERS[index % CHART_STYLES]}` })];
    return html("span", svg("svg.series", { class: style ?? `series-${index % CHART_STYLES}`, width: 22, height: 12, "aria-hidden": true }, sample), name);
  };
  return html("figcaption", series.map(entry));
}

/** A dashed upright line with a label. @param {number} x @param {number} bottom @param {string} label @param {"start" | "end"} side */
function chartRule(x, bottom, label, side = "start") {
  const text = svg("text", { x: x + (side === "start" ? 4 : -4), y: 11, "text-anchor": side }, label);
  return svg("g.rule", svg("line", { x1: x, x2: x, y1: 2, y2: bottom }), text);
}
