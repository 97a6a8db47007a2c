// Plays a span of one call at a time. Both tracks start on the same sample, so a gap is as long as it really was.

/** @typedef {{start_ms: number, end_ms: number}} Span */

/** So that a soft first or last sound is heard. */
const MARGIN_MS = 80;

/** @param {Span} span @param {number} margin @returns {Span} */
const widened = (span, margin = MARGIN_MS) => ({ start_ms: Math.max(0, span.start_ms - margin), end_ms: span.end_ms + margin });

const player = {
  /** @type {AudioContext | null} */
  context: null,
  /** @type {{call: Call, span: Span, began: number, sources: AudioBufferSourceNode[], atEnd?: () => void} | null} */
  playing: null,
  /** @type {Map<Call, number>} Where each call was left. */
  positions: new Map(),
  /** @type {Record<string, GainNode>} */
  gains: {},
  muted: new Set(),
  /** Tells a request that a later one has overtaken it. */
  requests: 0,
};

function audioContext() {
  if (!player.context) {
    player.context = new AudioContext();
    for (const side of SIDES) {
      player.gains[side] = new GainNode(player.context, { gain: player.muted.has(side) ? 0 : 1 });
      player.gains[side].connect(player.context.destination);
    }
  }
  return player.context;
}

/** @param {Sound} sound @returns {Promise<AudioBuffer[]>} */
function decoded(sound) {
  const decode = ({ audio, peak_db }) => {
    if (!peak_db.length) return audioContext().createBuffer(1, 1, 16000);
    return audioContext().decodeAudioData(Uint8Array.from(atob(audio), (byte) => byte.charCodeAt(0)).buffer);
  };
  return (sound.decoded ??= Promise.all(SIDES.map((side) => decode(sound[side]))));
}

/** @param {Call} call @param {Span} span Its end may be infinite. @param {() => void} [atEnd] Called if it is heard out. */
async function play(call, span, atEnd) {
  stop();
  const request = player.requests;
  // Some browsers allow this only while the click is being handled.
  const context = audioContext();
  context.resume();
  const sound = await soundOf(call).catch(() => null);
  const buffers = sound && (await decoded(sound).catch(() => announce(say("audio.cannot_decode"))));
  if (!buffers || request !== player.requests) return;
  const [start, end] = [Math.max(0, span.start_ms), Math.min(span.end_ms, lengthOf(sound))];
  if (end <= start) return;
  const began = context.currentTime + 0.03;
  const sources = buffers.map((buffer, index) => {
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(player.gains[SIDES[index]]);
    source.start(began, start / 1000, (end - start) / 1000);
    return source;
  });
  player.playing = { call, span: { start_ms: start, end_ms: end }, began, sources, atEnd };
  followPlayback(player.playing);
}

function followPlayback(playing) {
  if (player.playing !== playing) return;
  if (positionOf(playing.call) >= playing.span.end_ms) {
    stop();
    return playing.atEnd?.();
  }
  showPlayback();
  requestAnimationFrame(() => followPlayback(playing));
}

function stop() {
  player.requests += 1;
  if (!player.playing) return;
  const { call, sources } = player.playing;
  player.positions.set(call, positionOf(call));
  sources.forEach((source) => source.stop());
  player.playing = null;
  showPlayback();
}

/** What is being heard now, or where the call was left. @param {Call} call @returns {number} In ms. */
function positionOf(call) {
  if (player.playing?.call !== call) return player.positions.get(call) ?? 0;
  const { span, began } = player.playing;
  const heard = player.context.currentTime - (player.context.outputLatency ?? 0) - began;
  return Math.min(span.end_ms, span.start_ms + 1000 * Math.max(0, heard));
}

/** @param {Call} call */
async function togglePlayback(call) {
  if (player.playing?.call === call) return stop();
  audioContext().resume();
  const length = await soundOf(call).then(lengthOf, () => 0);
  play(call, { start_ms: positionOf(call) < length - FRAME_MS ? positionOf(call) : 0, end_ms: Infinity });
}

/** @param {Call} call @param {number} change In ms. */
async function seekBy(call, change) {
  const length = await soundOf(call).then(lengthOf, () => 0);
  const position = Math.min(length, Math.max(0, positionOf(call) + change));
  if (player.playing?.call === call) return play(call, { start_ms: position, end_ms: Infinity });
  player.positions.set(call, position);
  showPlayback();
}

/** @param {string} side */
function toggleMute(side) {
  if (!player.muted.delete(side)) player.muted.add(side);
  if (player.context) player.gains[side].gain.value = player.muted.has(side) ? 0 : 1;
  showPlayback();
}

/** Has an element brought up to date as the player moves. @param {Element} element @param {() => void} update */
function following(element, update) {
  element.classList.add("follows");
  element.addEventListener("playback", update);
  update();
  return element;
}

function showPlayback() {
  document.querySelectorAll(".follows").forEach((element) => element.dispatchEvent(new Event("playback")));
}

/**
 * Plays a span, or stops it. Nothing, where there is nothing to hear.
 * @param {Call} call @param {Span | null | undefined} span @param {string} what @param {Child} label
 */
function playButton(call, span, what, label = null) {
  if (!canHear(call) || !span || !(span.end_ms > span.start_ms)) return null;
  const isMine = () => player.playing?.call === call && asked === player.requests;
  let asked = -1;
  const onclick = () => {
    if (isMine()) return stop();
    play(call, widened(span));
    asked = player.requests;
  };
  const title = say("audio.hear", { what });
  const button = html("button.play", { type: "button", title, "aria-label": title, onclick }, icon("play"), icon("stop"), label);
  return following(button, () => button.classList.toggle("is-playing", isMine()));
}
