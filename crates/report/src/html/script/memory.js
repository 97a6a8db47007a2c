// What the browser keeps between visits, for all tabs. Where it refuses to, the page works on, and forgets when it is closed.

/** @type {Map<string, unknown>} What the browser refused. */
const unkept = new Map();

/** @param {string} key @param {unknown} otherwise */
function recall(key, otherwise) {
  try {
    return (unkept.has(key) ? unkept.get(key) : JSON.parse(localStorage.getItem(`voicerig.${key}`))) ?? otherwise;
  } catch {
    return otherwise;
  }
}

/** @param {string} key @param {unknown} value Null forgets. @returns {boolean} Whether it is kept. */
function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(`voicerig.${key}`);
    else localStorage.setItem(`voicerig.${key}`, JSON.stringify(value));
    unkept.delete(key);
  } catch {
    unkept.set(key, value);
  }
  return !unkept.has(key);
}
