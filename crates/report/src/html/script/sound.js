// Loads a call's audio, waveforms and contours when they are first needed. `html/sound.rs` writes them.

/** @typedef {{audio: string, peak_db: number[], level_db: number[]}} Voice */
/** @typedef {{caller: Voice, bot: Voice, pitch_hz: number[], decoded?: Promise<AudioBuffer[]>}} Sound */

const FRAME_MS = 10;
const SIDES = ["caller", "bot"];
/** Decoded audio is large. */
const SOUNDS_KEPT = 6;

/** @type {Map<string, Promise<Sound>>} The one used last comes last. */
const sounds = new Map();
/** @type {Map<string, Sound>} */
const arrived = new Map();

/** Each call's file calls this. */
window.receiveSound = (id, sound) => arrived.set(id, sound);

/** @param {Call} call @returns {Promise<Sound>} */
function soundOf(call) {
  const sound = sounds.get(call.id) ?? loadSound(call);
  sounds.delete(call.id);
  sounds.set(call.id, sound);
  if (sounds.size > SOUNDS_KEPT) sounds.delete(sounds.keys().next().value);
  return sound;
}

/** @param {Call} call @returns {Promise<Sound>} */
async function loadSound(call) {
  const embedded = document.getElementById(`sound-${call.id}`);
  if (embedded) return JSON.parse(embedded.textContent);
  const script = html("script", { src: call.audio.file });
  await new Promise((resolve) => {
    script.onload = script.onerror = resolve;
    document.head.append(script);
  });
  script.remove();
  const sound = arrived.get(call.id);
  if (arrived.delete(call.id)) return sound;
  // It may be there at the next try.
  sounds.delete(call.id);
  throw new Error(say("audio.moved", { file: call.audio.file }));
}

/** @param {Sound} sound @returns {number} In ms. */
const lengthOf = (sound) => FRAME_MS * Math.max(1, ...SIDES.map((side) => sound[side].peak_db.length));

/** @param {Call} call */
const canHear = (call) => Boolean(call?.audio?.file);
