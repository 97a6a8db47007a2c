// What voicerig wrote into the page, and small helpers for lists.

const DATA = JSON.parse(document.getElementById("data").textContent);

/** @template T @param {T[]} items @returns {T[]} */
const distinct = (items) => [...new Set(items)];

/** @param {number[]} values */
const sum = (values) => values.reduce((total, value) => total + value, 0);
