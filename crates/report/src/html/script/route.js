// What is shown stands in the address after the `#`, so that Back works and a view can be linked to.

/** @typedef {Record<string, string>} Route `view`, `call`, the search text `q`, and a value for any filter. */

/** @returns {Route} */
const route = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** @param {Record<string, unknown>} wanted */
function addressOf(wanted) {
  return `#${new URLSearchParams(Object.entries(wanted).filter(([, value]) => isKnown(value) && value !== ""))}`;
}

/** The calls that some filters leave. @param {Record<string, unknown>} filters */
const callsAddress = (filters) => addressOf({ view: "calls", ...filters });

/** Changes part of the route, with no new entry in the history. @param {Record<string, unknown>} changes */
function adjustRoute(changes) {
  history.replaceState(null, "", addressOf({ ...route(), ...changes }));
  showRoute();
}
