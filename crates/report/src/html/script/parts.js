// The small pieces that every view is made of.

const STAGES = ["mic", "asr", "nlu", "policy", "tts", "playback"];

/** Each outcome has a shape of its own, so that colour is never the only sign. A ground, and the strokes on it. */
const ICONS = {
  pass: ["M8 1a7 7 0 100 14A7 7 0 008 1z", "M5 8.2l2.1 2.1L11 6"],
  fail: ["M3.5 1.5h9a2 2 0 012 2v9a2 2 0 01-2 2h-9a2 2 0 01-2-2v-9a2 2 0 012-2z", "M5.6 5.6l4.8 4.8m0-4.8l-4.8 4.8"],
  inconclusive: ["M6.7 1l-5.7 5.7a1.8 1.8 0 000 2.6L6.7 15a1.8 1.8 0 002.6 0L15 9.3a1.8 1.8 0 000-2.6L9.3 1a1.8 1.8 0 00-2.6 0z", "M6.3 6.4a1.75 1.75 0 112.6 1.5c-.6.3-.9.6-.9 1.1M8 11.2v.1"],
  not_observed: [null, "M8 2a6 6 0 100 12A6 6 0 008 2zM4 12l8-8"],
  skipped: [null, "M8 2a6 6 0 100 12A6 6 0 008 2zM5.5 8h5"],
  note: [null, "M8 2a6 6 0 100 12A6 6 0 008 2zM8 7.5V11M8 5v.1"],
  play: ["M4.5 3.2v9.6a.6.6 0 00.9.5l7.8-4.8a.6.6 0 000-1L5.4 2.7a.6.6 0 00-.9.5z", null],
  stop: ["M4 4h8v8H4z", null],
  theme: [null, "M8 2a6 6 0 100 12A6 6 0 008 2zM8 2v12M8 5.5l3-2.5M8 9l5.2-4M8 12.5l5.8-4.5"],
};

/** @param {keyof ICONS} name */
function icon(name) {
  const [ground, strokes] = ICONS[name];
  const box = { viewBox: "0 0 16 16", "aria-hidden": true, class: `icon-${name}` };
  return svg("svg.icon", box, ground && svg("path.ground", { d: ground }), strokes && svg("path.strokes", { d: strokes }));
}

/** An outcome's icon, for where there is no room for its name. @param {string} outcome */
function sign(outcome) {
  const name = nameOf("outcome", outcome);
  return html("span.sign", { class: outcome, role: "img", title: name, "aria-label": name }, icon(outcome));
}

/** @param {string} outcome @param {string} label */
const badge = (outcome, label = nameOf("outcome", outcome)) => html("span.badge", { class: outcome }, icon(outcome), label);

/** @param {Child} label @param {string} [tone] */
const chip = (label, tone) => html("span.chip", { class: tone }, label);

/** @param {string | null | undefined} stage */
function stageChip(stage) {
  return stage ? html("span.chip.stage", swatch(`stage-${stage}`), nameOf("stage", stage)) : chip(say("stage.unknown"));
}

/** @param {string} colour A class that sets `--colour`. */
const swatch = (colour) => html("i.swatch", { class: colour });

/** @param {Child} text */
const note = (...text) => html("p.note", text);

/** @param {string} title @param {...Child} content */
const card = (title, ...content) => html("section.card", title && html("h3", title), content);

/** A part of the summary, which the page's contents link to. @param {string} id @param {...Child} content */
const section = (id, ...content) => html("section.part", { id: `part-${id}` }, html("h2", say(`part.${id}`)), content);

/** @param {...string} columns */
const headings = (...columns) => columns.map((column) => say(`column.${column}`));

/** A number, which stands at the right of its column. @param {...Child} content */
const figure = (...content) => html("td.number", content);

/**
 * Shows its first rows, and the rest on request.
 * @template T @param {string[]} headings @param {T[]} items @param {(item: T) => Child[]} cellsOf @param {number} most
 */
function table(headings, items, cellsOf, most = 12) {
  const rowOf = (item) => html("tr", cellsOf(item).map((cell) => (cell instanceof HTMLTableCellElement ? cell : html("td", [cell]))));
  const rows = items.slice(0, items.length > most + 2 ? most : undefined).map(rowOf);
  const heads = headings.map((heading, index) => html("th", { scope: "col", class: rows[0]?.cells[index]?.className }, heading));
  const body = html("tbody", rows);
  const more = items.length > rows.length && moreButton(items.length - rows.length, () => fill(body, items.map(rowOf)));
  return html("div", html("div.scrolls", html("table", html("thead", html("tr", heads)), body)), more);
}

/** @param {number} count @param {() => void} show */
function moreButton(count, show) {
  const onclick = () => {
    button.remove();
    show();
  };
  const button = html("button.more", { type: "button", onclick }, say("more", { count }));
  return button;
}

/** A share as a bar, with its interval where it has one. @param {number} share @param {number[]} [interval] */
function meter(share, interval) {
  const whisker = interval && html("b", { style: { left: cssShare(interval[0]), width: cssShare(interval[1] - interval[0]) } });
  return html("span.meter", { "aria-hidden": true }, html("i", { style: { width: cssShare(share) } }), whisker);
}

/** @param {{pass: number, fail: number, inconclusive: number}} counts */
function verdictBar(counts) {
  const parts = ["pass", "inconclusive", "fail"].filter((verdict) => counts[verdict] > 0);
  return html("span.verdict-bar", { "aria-hidden": true }, parts.map((verdict) => html("i", { class: verdict, style: { "flex-grow": counts[verdict] } })));
}

/** Says something briefly at the foot of the window, and to a screen reader. @param {string} message */
function announce(message) {
  const toast = html("p", message);
  fill(document.getElementById("status"), toast);
  setTimeout(() => toast.remove(), 8000);
}

/** Something that must not be missed. @param {string} outcome @param {...Child} text */
const notice = (outcome, ...text) => html("p.notice", { class: outcome }, icon(outcome), html("span", text));

/**
 * A labelled list to choose from.
 * @param {string} label @param {[string, string][]} options Values and their names. @param {string} chosen @param {(value: string) => void} choose
 */
function chooser(label, options, chosen, choose) {
  const select = html("select", { onchange: () => choose(select.value) }, options.map(([value, name]) => html("option", { value, selected: value === chosen }, name)));
  return html("label.chooser", html("span", label), select);
}

/** Asks who is listening, and offers the last answer. */
const nameField = () => html("input", { type: "text", id: "reviewer", required: true, pattern: ".*\\S.*", value: recall("reviewer", ""), autocomplete: "name" });

/** @param {string} title @param {...Child} content @returns {HTMLDialogElement} */
function openDialog(title, ...content) {
  const close = html("button.quiet", { type: "button", "aria-label": say("close"), onclick: () => dialog.close() }, "×");
  const dialog = html("dialog", { "aria-label": title, onclose: () => dialog.remove() }, html("header", html("h2", title), close), content);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}
