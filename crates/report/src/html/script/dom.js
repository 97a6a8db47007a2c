// Builds elements. A string is always made a text node, so nothing that a bot or a case says can become markup.

/** @typedef {Node | string | number | null | undefined | false | Child[]} Child */
/** @typedef {Record<string, unknown>} Attributes `onclick` and the like are listeners, and `style` is an object. */

/**
 * @template {Element} E
 * @param {E} element @param {string[]} classes @param {(Attributes | Child)[]} rest @returns {E}
 */
function furnish(element, classes, rest) {
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.entries(value).forEach(([key, setting]) => element.style.setProperty(key, setting));
    else if (name === "class") element.classList.add(...(value ? value.split(" ") : []));
    else if (name.startsWith("aria-") || value !== false) element.setAttribute(name, value);
  }
  return fill(element, rest);
}

/** @param {string} selector Such as `div.card.wide`. @param {...(Attributes | Child)} rest @returns {HTMLElement} */
function html(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return furnish(document.createElement(tag), classes, rest);
}

/** @param {string} selector @param {...(Attributes | Child)} rest @returns {SVGElement} */
function svg(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, rest);
}

/** Replaces an element's children. @template {Element} E @param {E} element @param {...Child} children @returns {E} */
function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child !== null && child !== undefined && child !== false) element.append(child);
  }
  return element;
}

/** A box that is drawn again whenever its width changes. @param {(width: number) => Child} draw */
function fitted(draw) {
  const box = html("div.fitted");
  let drawnAt = 0;
  new ResizeObserver(([{ contentRect }]) => {
    const width = Math.floor(contentRect.width);
    // Drawing changes the height, which the observer must not see within the same frame.
    if (width > 0 && width !== drawnAt) requestAnimationFrame(() => fill(box, draw(width)));
    drawnAt = width;
  }).observe(box);
  return box;
}

/** @param {number} share @returns {string} A CSS percentage. */
const cssShare = (share) => `${(100 * share).toFixed(3)}%`;
