// The keyboard.

const SEEK_MS = 2000;

/** The turn that was last reached by key, from 0. */
let currentTurn = -1;

/** @type {{keys: string[], help: string, needsCall?: boolean, act: (place: number, call: Call) => void}[]} `place` is the key's, in `keys`. */
const KEYS = [
  { keys: ["s", "c"], help: "views", act: (place) => (location.hash = place ? callsAddress({}) : addressOf({})) },
  { keys: ["/"], help: "search", act: focusSearch },
  { keys: ["j", "k"], help: "calls", act: (place) => stepCall(place ? -1 : 1) },
  { keys: [" "], help: "play", needsCall: true, act: (_, call) => togglePlayback(player.playing?.call ?? call) },
  { keys: ["n", "p"], help: "turns", needsCall: true, act: (place, call) => playTurn(call, currentTurn + (place ? -1 : 1)) },
  { keys: ["t", "b"], help: "again", needsCall: true, act: (place, call) => playTurn(place ? baselineOf(call) : call, currentTurn) },
  { keys: ["e"], help: "evidence", needsCall: true, act: playEvidence },
  { keys: ["ArrowLeft", "ArrowRight"], help: "seek", needsCall: true, act: (place, call) => seekBy(player.playing?.call ?? call, place ? SEEK_MS : -SEEK_MS) },
  { keys: ["+", "-"], help: "zoom", needsCall: true, act: (place) => zoomBy(place ? -1 : 1) },
  { keys: ["r", "w"], help: "mark", needsCall: true, act: (place, call) => (place ? markWrong(call) : markAs(call, call.verdict)) },
  { keys: ["l"], help: "language", act: switchLanguage },
  { keys: ["d"], help: "theme", act: switchTheme },
  { keys: ["?"], help: "help", act: openHelp },
];
const KEY_NAMES = { " ": "Space", ArrowLeft: "←", ArrowRight: "→" };

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || document.querySelector("dialog")) return;
  if (event.target.matches("input") && ["Escape", "Enter"].includes(event.key)) {
    event.preventDefault();
    return focusPane();
  }
  if (event.key === "Escape") return stop();
  if (event.target.matches("input, select") || (event.key === " " && event.target.matches("button, summary"))) return;
  const entry = KEYS.find(({ keys }) => keys.includes(event.key));
  const call = route().view === "calls" && listing.open;
  if (!entry || (entry.needsCall && !call)) return;
  event.preventDefault();
  entry.act(entry.keys.indexOf(event.key), call);
});

function focusSearch() {
  adjustRoute({ view: "calls", part: null, ...(matchMedia(NARROW).matches && { call: null }) }, "search");
  document.getElementById("search")?.select();
  document.getElementById("search")?.focus();
}

/** @param {number} step */
function stepCall(step) {
  // Where no call is in sight, as in the summary or a narrow window's list, the first step opens one.
  const isInSight = Boolean(document.getElementById("pane")?.offsetParent);
  if (route().view !== "calls") adjustRoute({ view: "calls", part: null }, "step");
  const next = listing.calls[Math.max(0, listing.calls.indexOf(listing.open) + (isInSight ? step : 0))];
  if (next) adjustRoute({ call: next.recording }, "step");
  focusPane();
}

/** @param {Call | undefined} call @param {number} index */
function playTurn(call, index) {
  if (!call?.turns.length) return;
  currentTurn = Math.min(call.turns.length - 1, Math.max(0, index));
  document.querySelectorAll(".turn").forEach((turn, place) => turn.classList.toggle("is-current", place === currentTurn));
  document.querySelector(".turn.is-current")?.scrollIntoView({ block: "nearest" });
  const span = turnSpan(call.turns[currentTurn]);
  if (span && canHear(call)) play(call, widened(span));
}

/** Goes through the checks that did not pass, and that have something to hear. */
function playEvidence() {
  const buttons = [...document.querySelectorAll(":is(.panel:first-child .words, .whole) > .checks .play")];
  const next = buttons[(buttons.indexOf(document.activeElement) + 1) % buttons.length];
  next?.focus();
  next?.click();
}

function openHelp() {
  const row = ({ keys, help }) => [html("dt", keys.map((key) => html("kbd", KEY_NAMES[key] ?? key))), html("dd", say(`key.${help}`))];
  openDialog(say("key.title"), html("dl.keys", KEYS.map(row)), note(say("key.pointer")));
}
