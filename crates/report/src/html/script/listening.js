// The page of `voicerig listen`: a rater hears two apologies, and says which is more expressive and which will do.
// `listen/mod.rs` serves it, and tells it neither where an apology is from nor what the rig makes of it.

/** @typedef {{apologies: string[], accepted?: boolean[], preferred?: string}} Trial Rated, if it has the last two. */

const LETTERS = ["A", "B"];
const PREFERENCES = ["first", "neither", "second"];
const WHOLE_CLIP = { start_ms: 0, end_ms: Infinity };

/** @type {{rater: string, pairs: Trial[], summary: object} | null} As the server last gave it. */
let progress = null;
/** Of the pair that is shown. Past the last stand the results. */
let place = 0;
/** @type {{clips: Call[], heard: boolean[], accepted: (boolean | null)[], preferred: string | null, isSaving: boolean} | null} */
let draft = null;

const firstUnrated = (from) => {
  const found = progress.pairs.findIndex((pair, index) => index >= from && !pair.preferred);
  return found < 0 ? progress.pairs.length : found;
};

/** @param {string} rater @param {Trial} [answer] @returns {Promise<boolean>} Whether it is on the disk. */
async function visit(rater, answer) {
  try {
    const response = await fetch("visit", { method: "POST", body: JSON.stringify({ rater, answer }) }).catch(() => null);
    const body = await response?.json();
    if (!response?.ok) throw new Error(body?.error.message ?? say("listen.no_server"));
    progress = body;
    return true;
  } catch ({ message }) {
    complain(answer ? say("listen.not_saved", { reason: message }) : message);
    return false;
  }
}

/** @param {string} message */
const complain = (message) => fill(document.getElementById("problem"), notice("fail", message));

/** @param {number} index */
function goTo(index) {
  stop();
  place = index;
  const pair = progress.pairs[index];
  const clips = pair?.apologies.map((id) => ({ id, audio: { file: `sound/${id}` } }));
  draft = pair ? { clips, heard: LETTERS.map(() => Boolean(pair.preferred)), accepted: [...(pair.accepted ?? [null, null])], preferred: pair.preferred ?? null, isSaving: false } : null;
  showPage();
  document.querySelector(".listening").focus();
  if (pair && !pair.preferred) hear(0, () => hear(1));
}

/** @param {number} side @param {() => void} [then] */
function hear(side, then) {
  const { clips, heard } = draft;
  soundOf(clips[side]).catch(() => complain(say("listen.no_audio")));
  play(clips[side], WHOLE_CLIP, () => {
    heard[side] = true;
    showPlayback();
    then?.();
  });
}

/** What the rater has yet to do for this pair, as a key of the wording. */
function lacking() {
  if (draft.heard.includes(false)) return "listen.hear_both";
  return draft.preferred && draft.accepted.every(isKnown) ? null : "listen.answer_all";
}

async function saveAndGoOn() {
  const saved = draft;
  if (lacking() || saved.isSaving) return;
  saved.isSaving = true;
  const isKept = await visit(progress.rater, { apologies: saved.clips.map((clip) => clip.id), accepted: saved.accepted, preferred: saved.preferred });
  saved.isSaving = false;
  if (isKept && draft === saved) goTo(firstUnrated(place + 1));
}

/** @param {string} shortcut @param {Child} label @param {() => void} onclick @param {() => boolean} isChosen */
function answerButton(shortcut, label, onclick, isChosen) {
  const choose = () => {
    onclick();
    showPlayback();
  };
  const button = html("button", { type: "button", "aria-keyshortcuts": shortcut, onclick: choose }, label, html("kbd", shortcut));
  return following(button, () => button.setAttribute("aria-pressed", isChosen()));
}

/** @param {string} question @param {Child} answers */
const asking = (question, answers) => html("div.question", html("span", question), html("span.choices", { role: "group", "aria-label": question }, answers));

/** @param {string} letter @param {number} side */
function clipCard(letter, side) {
  const isPlaying = () => player.playing?.call === draft.clips[side];
  const title = say("audio.hear", { what: letter });
  const attributes = { type: "button", title, "aria-label": title, "aria-keyshortcuts": letter.toLowerCase(), onclick: () => (isPlaying() ? stop() : hear(side)) };
  const button = html("button.play", attributes, icon("play"), icon("stop"));
  const answer = (isAccepted, index) =>
    answerButton(["yn", "um"][side][index], say(isAccepted ? "listen.yes" : "listen.no"), () => (draft.accepted[side] = isAccepted), () => draft.accepted[side] === isAccepted);
  return html(
    "section.card.clip",
    html("header", following(button, () => button.classList.toggle("is-playing", isPlaying())), html("h2", letter), html("kbd", letter.toLowerCase())),
    asking(say("listen.acceptable"), [true, false].map(answer)),
  );
}

function pairView() {
  const rated = progress.pairs.filter((pair) => pair.preferred).length;
  const prefer = (choice, index) => answerButton(String(index + 1), say(`listen.${choice}`), () => (draft.preferred = choice), () => draft.preferred === choice);
  const save = html("button.primary", { type: "button", id: "save", "aria-keyshortcuts": "Enter", onclick: saveAndGoOn }, say("listen.save"), html("kbd", "Enter"));
  const hint = html("span.dim", { id: "hint" });
  following(hint, () => {
    save.disabled = Boolean(lacking());
    hint.textContent = lacking() ? say(lacking()) : "";
  });
  const link = (id, index) => html("button.quiet", { type: "button", id, onclick: () => goTo(index) }, say(`listen.${id}`));
  return [
    html("header", html("h1", say("listen.pair", { number: place + 1, count: progress.pairs.length })), meter(rated / progress.pairs.length), html("span.dim", say("listen.saved", { count: rated }))),
    html("div.clips", LETTERS.map(clipCard)),
    card(null, asking(say("listen.prefer"), PREFERENCES.map(prefer))),
    html("div.steps", place > 0 && link("previous", place - 1), link("skip", firstUnrated(place + 1)), link("finish", progress.pairs.length), hint, save),
  ];
}

function welcomeView() {
  const name = nameField();
  const onsubmit = async (event) => {
    event.preventDefault();
    // Some browsers allow this only while the click is being handled.
    audioContext().resume();
    remember("reviewer", name.value.trim());
    if (await visit(name.value)) goTo(firstUnrated(0));
  };
  const form = html("form", { onsubmit }, html("label", say("marks.reviewer"), name), html("button.primary", { type: "submit" }, say("listen.start")));
  return [html("h1", say("listen.title")), card(null, html("p", say("listen.about")), html("p", say("listen.kept")), form)];
}

function closingView() {
  const left = progress.pairs.filter((pair) => !pair.preferred).length;
  const button = (id, label, onclick) => html("button", { type: "button", id, onclick }, label);
  const refresh = async () => (await visit(progress.rater)) && showPage();
  const steps = [
    left > 0 ? button("resume", say("listen.resume", { count: left }), () => goTo(firstUnrated(0))) : button("previous", say("listen.previous"), () => goTo(place - 1)),
    button("refresh", say("listen.refresh"), refresh),
    button("other", say("listen.other"), () => showPage((progress = null))),
  ];
  return [html("h1", say("listen.results")), findingsView(progress.summary), html("div.steps", steps)];
}

function showPage() {
  document.title = `${say("listen.title")} · voicerig`;
  showTopBar(html("span.subject", progress?.rater));
  const view = progress ? (draft ? pairView() : closingView()) : welcomeView();
  fill(document.getElementById("view"), html("div.listening", { tabindex: -1 }, view, html("div", { id: "problem", role: "alert" })));
  document.getElementById("reviewer")?.select();
}

addEventListener("keydown", (event) => {
  if (!draft || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  // Enter on an answer that was just clicked saves, as it does anywhere but on another kind of button.
  if (event.key === "Enter" && event.target.matches("button:not([aria-keyshortcuts]), [aria-pressed=false]")) return;
  const button = [...document.querySelectorAll("[aria-keyshortcuts]")].find(({ ariaKeyShortcuts }) => ariaKeyShortcuts.toLowerCase() === event.key.toLowerCase());
  if (!button) return;
  event.preventDefault();
  button.click();
});
addEventListener("beforeunload", (event) => draft?.preferred && !progress.pairs[place].preferred && event.preventDefault());
showPage();
