// Finds words in a call's labels, turns and reasons, and shows where they are.

/** @typedef {{place: () => string, text: string, folded: string}} Passage */

/** Of a passage, before the word that was found. */
const LEAD_CHARACTERS = 14;
const MOST_PLACES = 3;

/** @param {string} text */
const fold = (text) => text.normalize("NFKC").toLowerCase().replace(/[‘’]/g, "'");

/** Each must be found. Words in quotes are one term. @param {string | undefined} query */
const searchTerms = (query) => [...fold(query ?? "").matchAll(/["“]([^"”]+)["”]?|[^\s"“”]+/g)].map(([term, quoted]) => quoted ?? term);

/** @type {Map<Call, Passage[]>} */
const passages = new Map();

/** All that can be found in a call. A label is there by its code, and by its name in each language. @param {Call} call */
function passagesOf(call) {
  if (passages.has(call)) return passages.get(call);
  const found = [];
  const add = (place, ...texts) => found.push(...distinct(texts.flat().filter(Boolean)).map((text) => ({ place, text, folded: fold(text) })));
  const names = (kind, codes) => codes.filter((code) => code && code !== UNSTATED).flatMap((code) => [...Object.values(DATA.words).map((words) => words[`${kind}.${code}`]), code]);
  const addFindings = (within, checks) => {
    for (const check of checks.filter(({ outcome }) => !["pass", "skipped"].includes(outcome))) {
      add(within(() => nameOf("check", check.name)), check.reason, CHINESE_REASONS.get(check.reason), check.subject, names("check", [check.name]));
    }
  };
  add(() => say("column.case"), call.case);
  for (const [key, valuesOf] of Object.entries(FILTERS)) add(() => nameOf("filter", key), names(key, valuesOf(call)));
  add(() => say("filter.stage"), names("stage", call.turns.flatMap((turn) => turn.blame?.suspects ?? [])));
  add(() => say("search.role"), call.role);
  add(() => say("call.greeting"), call.greeting);
  add(() => say("call.rig_fault"), call.rig_fault, CHINESE_REASONS.get(call.rig_fault));
  add(() => say("column.not_connected"), call.not_connected?.reason);
  for (const turn of call.turns) {
    const within = (name) => () => `${say("turn.title", turn)} · ${name()}`;
    const said = {
      "side.caller": [turn.user, ...turn.standing_answers],
      "side.bot": turn.reply_text,
      "turn.heard": turn.heard,
      "turn.control": turn.control_text,
      "turn.understood": [turn.understood?.intent, ...Object.values(turn.understood?.slots ?? {}).filter(isKnown).map(written)],
      "turn.tools": turn.tool_calls.map(toolText),
    };
    Object.entries(said).forEach(([key, texts]) => add(within(() => say(key)), texts));
    addFindings(within, turn.checks);
  }
  addFindings((name) => name, [...call.checks, ...CASES.get(call.case).checks]);
  add(() => say("marks.note"), REVIEWED.get(call.recording)?.marks.map((mark) => mark.note));
  passages.set(call, found);
  return found;
}

/** Where the terms stand in a text as it is written, which folding may lengthen. @param {string} text @param {string[]} terms @returns {number[][]} */
function rangesIn(text, terms) {
  const letters = [...text.matchAll(/\P{M}\p{M}*/gu)].map(({ 0: letter, index }) => ({ folded: fold(letter), start: index, end: index + letter.length }));
  const owners = letters.flatMap((letter) => Array(letter.folded.length).fill(letter));
  const folded = letters.map((letter) => letter.folded).join("");
  const ranges = [];
  for (const term of terms) {
    for (let at = folded.indexOf(term); at >= 0; at = folded.indexOf(term, at + term.length)) ranges.push([owners[at].start, owners[at + term.length - 1].end]);
  }
  return ranges.sort(([a], [b]) => a - b);
}

/** For a row of the list: the first place of each term. @param {Call} call @param {string[]} terms */
function searchHits(call, terms) {
  const hit = ({ place, text }) => {
    const ranges = rangesIn(text, terms);
    const first = ranges[0]?.[0] ?? 0;
    let reached = first - Array.from(text.slice(0, first)).slice(-LEAD_CHARACTERS).join("").length;
    const parts = [reached > 0 && "…"];
    for (const [start, end] of ranges.filter(([, end]) => end > reached)) {
      parts.push(text.slice(reached, start), html("mark.found", text.slice(Math.max(start, reached), end)));
      reached = Math.max(reached, end);
    }
    return html("span.hit", html("span.dim", `${place()}: `), parts, text.slice(reached));
  };
  const places = terms.map((term) => passagesOf(call).find(({ folded }) => folded.includes(term)));
  return distinct(places).slice(0, MOST_PLACES).map(hit);
}

/** Highlights the terms in the open call, and brings the first into sight. @param {HTMLElement} pane @param {string[]} terms */
function highlightIn(pane, terms) {
  const [walker, ranges] = [document.createTreeWalker(pane, NodeFilter.SHOW_TEXT), []];
  while (terms.length > 0 && walker.nextNode()) {
    const node = walker.currentNode;
    if (node.parentElement.closest("details, button, dt, .marking")) continue;
    ranges.push(...rangesIn(node.data, terms).map(([startOffset, endOffset]) => new StaticRange({ startContainer: node, endContainer: node, startOffset, endOffset })));
  }
  CSS.highlights?.set("found", new Highlight(...ranges));
  ranges[0]?.startContainer.parentElement.scrollIntoView({ block: "nearest" });
}
