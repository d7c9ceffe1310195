/**
 * Returns the page's element with this id. Throws if there is none of this type.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the file is damaged: it lacks "${id}"`);
  return found;
}

/**
 * Returns a new element. Strings among its children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {(Node | string)[]} children
 * @param {string} [className]
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, children, className) {
  const made = document.createElement(tag);
  made.append(...children);
  if (className) made.className = className;
  return made;
}
