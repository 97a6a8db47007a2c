// Both waveforms on one timeline, with the waits, the apologies and the evidence against the bot drawn on it.

const WAVE_POINTS = 2400;
/** A track quieter than this is not magnified to fill its lane. */
const FAINT_PEAK_DB = -36;
/** A pointer that moves further than this selects a span. */
const DRAG_PIXELS = 5;
/** A wait is heard with the words on both sides of it. */
const AROUND_WAIT_MS = 800;
const ZOOMS = [1, 2, 4, 8, 16];
/** Where two labels would collide, the earlier kind stays. */
const LABELS = [".spoiled", ".wait.fail", ".wait:not(.fail)", ".speech", ".apology"];
const LABEL_GAP_PIXELS = 2;

let zoom = ZOOMS[0];

/** @param {number} steps */
function zoomBy(steps) {
  zoom = ZOOMS[Math.min(ZOOMS.length - 1, Math.max(0, ZOOMS.indexOf(zoom) + steps))];
  document.querySelectorAll(".reel").forEach((reel) => reel.dispatchEvent(new Event("zoom")));
}

/** Calls on one scale, one under the other. @param {{call: Call, title: string | null}[]} shown */
function timelines(shown) {
  const audible = shown.filter(({ call }) => canHear(call));
  const unheard = shown.filter(({ call }) => call.audio?.missing);
  const box = html("div.timelines", { style: { "--count": audible.length } });
  Promise.allSettled(audible.map(({ call }) => soundOf(call))).then((loaded) => {
    const length = Math.max(...loaded.map(({ value }) => (value ? lengthOf(value) : 0)));
    const draw = ({ value, reason }, index) => (value ? timeline(audible[index], value, length) : note(reason.message));
    fill(box, loaded.map(draw)).classList.add("is-loaded");
  });
  const excuse = ({ call, title }) => note(title && `${title}: `, spoken(call.audio.missing));
  return [audible.length > 0 && box, unheard.map(excuse)];
}

/** @param {{call: Call, title: string | null}} shown @param {Sound} sound @param {number} length */
function timeline({ call, title }, sound, length) {
  const place = (span) => ({ left: cssShare(span.start_ms / length), width: cssShare((span.end_ms - span.start_ms) / length) });
  const region = (classes, span, what, ...content) => {
    if (!span) return null;
    const heard = (shown) => widened(shown, classes.startsWith("wait") ? AROUND_WAIT_MS : MARGIN_MS);
    const attributes = { type: "button", tabindex: -1, style: place(span), title: say("audio.hear", { what }) };
    return html(`button.region.${classes}`, { ...attributes, onclick: () => play(call, heard(span)) }, content);
  };
  const turns = call.turns.filter((turn) => turn.times);
  const lane = (side, regions) => html("div.lane", { class: side }, waveform(sound[side].peak_db, length), regions);
  const callerTurn = (turn) => region("speech", callerSpan(turn), say("turn.caller_of", turn), html("span", turn.number));
  const reply = (turn) => [
    region("speech", replySpan(turn), say("turn.reply_of", turn)),
    region("apology", turn.apology, say("turn.apology"), html("span", say("turn.apology"))),
  ];
  const wait = (turn) => {
    const isLate = turn.checks.some((check) => check.name === "latency_ms" && check.outcome === "fail");
    const label = html("span", isLate && icon("fail"), millis(turn.latency_ms));
    return isKnown(turn.latency_ms) && region(isLate ? "wait.fail" : "wait", waitSpan(turn), `${say("turn.wait_of", turn)} (${millis(turn.latency_ms)})`, label);
  };
  const findings = checksOf(call).filter((check) => check.span && ["fail", "inconclusive"].includes(check.outcome));
  const evidence = (check) => region(`evidence.${check.outcome}`, check.span, checkTitle(check));
  const fault = call.evidence?.rig_fault;
  const playhead = html("i.playhead");
  const reel = html(
    "div.reel",
    { style: { width: `${100 * zoom}%` } },
    lane("caller", turns.map(callerTurn)),
    html("div.between"),
    lane("bot", turns.map(reply)),
    turns.map(wait),
    html("div.check-spans", findings.map(evidence)),
    fault && html("div.spoiled", { style: place({ start_ms: Math.min(fault.at_ms, length), end_ms: length }) }, html("span", say("call.rig_fault"))),
    fitted((width) => ruler(length, width)),
    playhead,
  );
  listenOnPointer(reel, call, length, place);
  const frame = html("div.frame", reel);
  keepInSight(playhead, frame, () => positionOf(call) / length);
  new ResizeObserver(() => thinLabels(reel)).observe(reel);
  return html("div.timeline", transport(call, title, lengthOf(sound)), html("div.tracks", html("div.sides", SIDES.map(muteButton)), frame));
}

/** Scrolls to the playhead as it moves, and zooms around it. @param {HTMLElement} playhead @param {HTMLElement} frame @param {() => number} share */
function keepInSight(playhead, frame, share) {
  const reel = playhead.parentElement;
  const offset = () => share() * reel.offsetWidth - frame.scrollLeft;
  const isInSight = () => offset() >= 0 && offset() <= frame.offsetWidth;
  const bringTo = (place) => (frame.scrollLeft += offset() - place);
  let shown = null;
  following(playhead, () => {
    if (share() !== shown && !isInSight()) bringTo(40);
    playhead.style.setProperty("left", cssShare((shown = share())));
  });
  reel.addEventListener("zoom", () => {
    const place = isInSight() ? offset() : frame.offsetWidth / 2;
    reel.style.setProperty("width", `${100 * zoom}%`);
    bringTo(place);
  });
  new ResizeObserver(() => isInSight() || bringTo(frame.offsetWidth / 2)).observe(frame);
}

/** Hides each label that has no room. Zooming in brings it back, and its region's title says the same. @param {HTMLElement} reel */
function thinLabels(reel) {
  const bounds = reel.getBoundingClientRect();
  const labels = LABELS.flatMap((kind) => [...reel.querySelectorAll(`${kind} > span`)]).map((label) => [label, label.getBoundingClientRect()]);
  const meet = (a, b) => a.left < b.right + LABEL_GAP_PIXELS && b.left < a.right + LABEL_GAP_PIXELS && a.top < b.bottom && b.top < a.bottom;
  const kept = [];
  for (const [label, box] of labels) {
    const hasRoom = box.left >= bounds.left - 1 && box.right <= bounds.right + 1 && !kept.some((other) => meet(box, other));
    label.classList.toggle("is-crowded", !hasRoom);
    if (hasRoom) kept.push(box);
  }
}

/** @param {Call} call @param {string | null} title @param {number} length */
function transport(call, title, length) {
  const label = say("audio.play");
  const button = html("button.play.main", { type: "button", title: label, "aria-label": label, onclick: () => togglePlayback(call) }, icon("play"), icon("stop"));
  const time = html("span.time");
  const zoomButton = (steps, key, symbol) =>
    html("button.quiet", { type: "button", title: say(key), "aria-label": say(key), onclick: () => zoomBy(steps) }, symbol);
  const bar = html("div.transport", button, title && html("strong", title), title && sign(call.verdict), time, zoomButton(-1, "audio.zoom_out", "−"), zoomButton(1, "audio.zoom_in", "+"));
  return following(bar, () => {
    button.classList.toggle("is-playing", player.playing?.call === call);
    time.textContent = `${clock(positionOf(call))} / ${clock(length)}`;
  });
}

/** @param {string} side */
function muteButton(side) {
  const button = html("button.side", { type: "button", class: side, title: say("audio.mute"), onclick: () => toggleMute(side) }, say(`side.${side}`));
  return following(button, () => button.setAttribute("aria-pressed", !player.muted.has(side)));
}

/** @param {number[]} peaks In dB. @param {number} length Of the timeline, in ms. */
function waveform(peaks, length) {
  const loudest = peaks.reduce((most, peak) => Math.max(most, peak), FAINT_PEAK_DB);
  const step = Math.ceil(peaks.length / WAVE_POINTS);
  const tops = [];
  for (let frame = 0; frame < peaks.length; frame += step) {
    // Between linear and logarithmic, so that soft sounds show.
    const height = 48 * 10 ** ((Math.max(...peaks.slice(frame, frame + step)) - loudest) / 28);
    tops.push([frame + step / 2, Math.max(height, 0.8).toFixed(1)]);
  }
  const outline = [...tops.map(([x, y]) => `${x},-${y}`), ...tops.reverse().map(([x, y]) => `${x},${y}`)];
  const box = { viewBox: `0 -50 ${length / FRAME_MS} 100`, preserveAspectRatio: "none", "aria-hidden": true };
  return svg("svg.wave", box, svg("polygon", { points: outline.join(" ") }));
}

/** @param {number} length @param {number} width */
function ruler(length, width) {
  const seconds = ticksWithin(0, length / 1000, width / 70).filter((tick) => (tick * 1000) / length < 1 - 30 / width);
  return html("div.ruler", seconds.map((tick) => html("span", { style: { left: cssShare((tick * 1000) / length) } }, `${tick} s`)));
}

/** A click plays from there on, and a drag plays what it covers. @param {HTMLElement} reel @param {Call} call */
function listenOnPointer(reel, call, length, place) {
  const timeAt = (x) => length * Math.min(1, Math.max(0, (x - reel.getBoundingClientRect().left) / reel.offsetWidth));
  const selection = html("i.selection");
  let [downAt, dragged] = [null, null];
  reel.addEventListener("pointerdown", (event) => {
    [downAt, dragged] = [event.pointerType === "mouse" ? event.clientX : null, null];
    selection.remove();
  });
  reel.addEventListener("pointermove", (event) => {
    if (downAt === null || event.buttons !== 1 || (!dragged && Math.abs(event.clientX - downAt) < DRAG_PIXELS)) return;
    // With the pointer captured, the click that ends the drag comes here, and not to a region.
    reel.setPointerCapture(event.pointerId);
    dragged = { start_ms: timeAt(Math.min(downAt, event.clientX)), end_ms: timeAt(Math.max(downAt, event.clientX)) };
    reel.append(furnish(selection, [], [{ style: place(dragged) }]));
  });
  reel.addEventListener("click", (event) => {
    if (dragged || !event.target.closest(".region")) play(call, dragged ?? { start_ms: timeAt(event.clientX), end_ms: Infinity });
    [downAt, dragged] = [null, null];
  });
}
