// What is shown stands in the address after the `#`, so that Back works and a view can be linked to.

/** @typedef {Record<string, string>} Route `view`, `call`, the search text `q`, and a value for any filter. */

/** @returns {Route} */
function route() {
  const wanted = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return wanted.call ? { view: "calls", ...wanted } : wanted;
}

/** @param {Record<string, unknown>} wanted */
function addressOf(wanted) {
  return `#${new URLSearchParams(Object.entries(wanted).filter(([, value]) => isKnown(value) && value !== ""))}`;
}

/** The calls that some filters leave. @param {Record<string, unknown>} filters */
const callsAddress = (filters) => addressOf({ view: "calls", ...filters });

/** A case's id, which leads to its calls if the run has any. @param {string} id */
const caseLink = (id) => (CASES.has(id) ? html("a", { href: callsAddress({ case: id }) }, id) : id);

/**
 * Changes part of the route. Back undoes the change, and with it those of the same series just before it.
 * @param {Record<string, unknown>} changes @param {string} [series] Such as the letters of a search.
 */
function adjustRoute(changes, series) {
  const address = addressOf({ ...route(), ...changes });
  if (series && history.state === series) history.replaceState(series, "", address);
  else if (address !== addressOf(route())) history.pushState(series, "", address);
  showRoute();
}
