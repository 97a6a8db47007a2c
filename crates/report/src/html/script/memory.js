// What the browser keeps between visits. Where it refuses to, the page works on, and forgets when it is closed.

/** @param {string} key @param {unknown} otherwise */
function recall(key, otherwise) {
  try {
    return JSON.parse(localStorage.getItem(`voicerig.${key}`)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

/** @param {string} key @param {unknown} value Null forgets. @returns {boolean} Whether it is kept. */
function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(`voicerig.${key}`);
    else localStorage.setItem(`voicerig.${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
