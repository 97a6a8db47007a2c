// The bar at the top, and which view is shown under it.

/** Where a call takes the place of the list. `calls.css` has the same width. */
const NARROW = "(max-width: 860px)";

/** @type {{summary?: HTMLElement, calls?: HTMLElement}} Each is built when it is first shown. */
let views = {};
let summaryScroll = 0;

function topBar() {
  const origin = RESULTS?.origin;
  const subject = RESULTS?.target ?? SWEEP.subject;
  document.title = [DATA.overview && spoken(DATA.overview.headline), subject, "voicerig"].filter(Boolean).join(" · ");
  const about = [origin?.bot_version, origin?.started && dateOf(origin.started), RESULTS?.shard && say("shard", RESULTS.shard)].filter(Boolean);
  const tab = (view, ...label) => html("a", { "data-view": view, href: addressOf({ view: view === "calls" ? view : null }) }, label);
  return [
    RESULTS && html("nav.tabs", tab("summary", say("view.summary")), tab("calls", say("view.calls"), html("span.dim", whole(CALLS.length)))),
    html("span.subject", { title: subject }, html("b", subject), about.map((text) => ` · ${text}`)),
    saveMarksButton(),
  ];
}

function showRoute() {
  const wanted = route();
  const name = RESULTS && wanted.view === "calls" ? "calls" : "summary";
  const main = document.getElementById("view");
  views[name] ??= name === "calls" ? callsView() : summaryView();
  if (main.firstChild !== views[name]) {
    stop();
    if (main.firstChild === views.summary) summaryScroll = scrollY;
    fill(main, views[name]);
    scrollTo(0, name === "summary" ? summaryScroll : 0);
    showMarks();
  }
  document.querySelectorAll(".tabs a").forEach((tab) => tab.setAttribute("aria-current", tab.dataset.view === name));
  if (name === "calls") listing.update(wanted);
  else document.getElementById(`part-${wanted.part}`)?.scrollIntoView();
}

function showPage() {
  [views, summaryScroll] = [{}, scrollY];
  showTopBar(topBar()).append(tool("help", say("key.title"), openHelp, "?"));
  showRoute();
}

addEventListener("hashchange", showRoute);
showPage();
