/** Builds an element. Children that are strings become text, so nothing here can turn into markup. */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? '' : value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const byId = (id) => document.getElementById(id);

export function setBadge(element, [label, tone]) {
  element.textContent = label;
  element.dataset.tone = tone ?? '';
  return element;
}

export const badge = (state) => setBadge(h('span', { class: 'badge' }), state);

export const emptyState = (title, text) => h('p', { class: 'empty' }, h('strong', {}, title), text);

export function timeOf(milliseconds, { seconds = false } = {}) {
  const date = new Date(milliseconds);
  const clock = { hour: '2-digit', minute: '2-digit', second: seconds ? '2-digit' : undefined, hourCycle: 'h23' };
  const format = date.toDateString() === new Date().toDateString() ? clock : { month: 'short', day: 'numeric' };
  const attributes = { class: 'muted', datetime: date.toISOString(), title: date.toLocaleString() };
  return h('time', attributes, date.toLocaleString([], format));
}

/** Makes a list show these items. Elements that stay are left alone, with their focus and what was typed in them. */
export function syncList(list, items, keyOf, render) {
  const wanted = new Map(items.map((item) => [keyOf(item), item]));
  const present = new Map();
  for (const child of [...list.children]) {
    if (wanted.has(child.dataset.key)) present.set(child.dataset.key, child);
    else child.remove();
  }
  let place = list.firstElementChild;
  for (const [key, item] of wanted) {
    const element = present.get(key) ?? render(item);
    element.dataset.key = key;
    if (element === place) place = place.nextElementSibling;
    else list.insertBefore(element, place);
  }
}

const TOAST_MS = 6000;
let toastTimer;

export function showError(error) {
  if (error.name === 'AbortError') return;
  byId('toast').textContent = error.message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId('toast').replaceChildren(), TOAST_MS);
}
