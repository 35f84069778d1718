// Builds elements. Strings only ever become text nodes, so nobody's text can turn into markup.

/** @typedef {Node|string|number|false|null|undefined|Child[]} Child */

/**
 * @param {string} selector a tag and its classes, such as `button.primary`
 * @param {(Child|Record<string, any>)[]} children the first may hold attributes and `on…` listeners
 * @returns {any}
 */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  if (tag === "button") element.setAttribute("type", "button");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

/**
 * Replaces an element's content. The focus stays with the control of the same `data-key`.
 *
 * @param {Element} element @param {Child[]} children
 */
export function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  const content = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) {
    if (child !== false && child != null) content.append(child);
  }
  element.replaceChildren(content);
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
  return element;
}
