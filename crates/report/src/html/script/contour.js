// The pitch and the energy of a reply, with its apology highlighted.

/** Every reply is drawn over at least this range, so that a flat voice looks flat. */
const LEAST_SEMITONES = 18;
const ENERGY_RANGE_DB = 45;
/** A greater step between two frames is another stretch of voice. */
const LEAP_SEMITONES = 3;

/** @param {Call} call @param {Turn} turn */
function contour(call, turn) {
  const reply = replySpan(turn);
  if (!canHear(call) || !reply) return null;
  const span = { start_ms: Math.min(reply.start_ms, turn.apology?.start_ms ?? Infinity), end_ms: Math.max(reply.end_ms, turn.apology?.end_ms ?? 0) };
  const caption = html("figcaption", html("span", swatch("pitch"), say("contour.pitch")), html("span", swatch("energy"), say("contour.energy")));
  const box = html("figure.contour", caption);
  soundOf(call).then(
    (sound) => box.append(fitted((width) => contourChart(call, turn, sound, span, width))),
    () => box.remove(),
  );
  return box;
}

/** @param {Call} call @param {Turn} turn @param {Sound} sound @param {Span} span @param {number} width */
function contourChart(call, turn, sound, span, width) {
  const [left, top, bottom] = [28, 16, 104];
  const [first, last] = [Math.floor(span.start_ms / FRAME_MS), Math.ceil(span.end_ms / FRAME_MS)];
  const x = scale([span.start_ms, span.end_ms], [left, width]);
  const xOf = (index) => x((first + index) * FRAME_MS).toFixed(1);

  const levels = sound.bot.level_db.slice(first, last);
  const loudest = levels.reduce((most, level) => Math.max(most, level), -99);
  const levelY = scale([loudest - ENERGY_RANGE_DB, loudest], [bottom, top + 24]);
  const energy = levels.map((level, index) => `${xOf(index)},${Math.min(bottom, levelY(level)).toFixed(1)}`);

  const semitones = (hertz) => 12 * Math.log2(hertz);
  const pitches = sound.pitch_hz.slice(first, last).map((hertz) => (hertz > 0 ? semitones(hertz) : null));
  const voiced = pitches.filter(isKnown).sort((a, b) => a - b);
  const [low, high] = voiced.length ? [quantile(voiced, 0.02), quantile(voiced, 0.98)] : [semitones(100), semitones(200)];
  const half = Math.max(LEAST_SEMITONES, high - low + 2) / 2;
  const pitchY = scale([(low + high) / 2 - half, (low + high) / 2 + half], [bottom, top]);
  const isShown = (pitch) => isKnown(pitch) && pitchY(pitch) >= top && pitchY(pitch) <= bottom;
  const melody = pitches.map((pitch, index) => {
    const goesOn = isShown(pitches[index - 1]) && Math.abs(pitch - pitches[index - 1]) < LEAP_SEMITONES;
    return isShown(pitch) ? `${goesOn ? "L" : "M"}${xOf(index)},${pitchY(pitch).toFixed(1)}` : "";
  });
  const grid = [70, 100, 140, 200, 280, 400, 560].filter((hertz) => isShown(semitones(hertz))).map((hertz) => {
    const y = pitchY(semitones(hertz));
    return [svg("line.grid", { x1: left, x2: width, y1: y, y2: y }), svg("text", { x: left - 4, y: y + 4, "text-anchor": "end" }, hertz)];
  });

  const playhead = svg("line.playhead", { y1: top, y2: bottom });
  following(playhead, () => {
    const at = player.playing?.call === call ? x(positionOf(call)) : -1;
    furnish(playhead, [], [{ x1: at, x2: at, visibility: at < left || at > width ? "hidden" : "visible" }]);
  });
  const onclick = (event) => {
    const time = scale([left, width], [span.start_ms, span.end_ms])(event.clientX - chart.getBoundingClientRect().left);
    const isOnApology = turn.apology?.start_ms <= time && time <= turn.apology.end_ms;
    play(call, isOnApology ? widened(turn.apology) : { start_ms: Math.max(span.start_ms, time), end_ms: span.end_ms });
  };
  const chart = svg(
    "svg.chart",
    { width, height: bottom + 2, role: "img", "aria-label": say("contour.title"), onclick },
    turn.apology && apologyBand(turn.apology, x, width, bottom),
    grid,
    svg("polygon.energy", { points: `${left},${bottom} ${energy.join(" ")} ${width},${bottom}` }),
    svg("path.pitch", { d: melody.join("") }),
    playhead,
  );
  return chart;
}

/** @param {{flat: boolean | null} & Span} apology @param {(time: number) => number} x */
function apologyBand(apology, x, width, height) {
  const [start, end] = [x(apology.start_ms), x(apology.end_ms)];
  const title = apologyTitle(apology);
  // A Chinese character is about as wide as two letters.
  const titleWidth = 6.8 * title.replace(/\p{sc=Han}/gu, "__").length;
  const label = { x: Math.max(0, Math.min(start + 4, width - titleWidth)), y: 12 };
  return svg("g.apology", svg("rect", { x: start, width: Math.max(1, end - start), height, rx: 3 }), svg("text", label, title));
}

/** @param {{flat: boolean | null, expressiveness?: number | null}} apology */
function apologyTitle({ flat, expressiveness }) {
  const verdict = say(`apology.${isKnown(flat) ? (flat ? "flat" : "not_flat") : "unsure"}`);
  // Rounded down, so that a figure under a floor never reads as the floor.
  return say(isKnown(expressiveness) ? "apology.graded" : "apology.title", { verdict, figure: Math.floor(expressiveness) });
}
