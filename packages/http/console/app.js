import { announceChange, get, news, setToken } from './api.js';
import { byId, h, showError, syncList, timeOf } from './dom.js';
import { approvalsView, usageView, writesView } from './inbox-views.js';
import { newSessionView, sessionView } from './session-view.js';

const POLL_MS = 5000;
const REFRESH_DELAY_MS = 50;
const PAGE = 50;
const SHORTCUTS = { n: '#/', a: '#/approvals', w: '#/writes', u: '#/usage' };

let view = new AbortController();
let waiting = {};
let onWaiting;
let sessionPages = 1;
let refreshTimer;
let refreshes = 0;

const isSignedIn = () => !byId('shell').hidden;
const setMenu = (open) => byId('menu').setAttribute('aria-expanded', open);

function markCurrentLink() {
  for (const link of document.querySelectorAll('.links a'))
    link.ariaCurrent = link.hash === location.hash ? 'page' : null;
}

async function loadSessions() {
  const all = [];
  let next = '';
  for (let page = 0; page < sessionPages && next !== null; page++) {
    const found = await get(`sessions?limit=${PAGE}${next && `&after=${next}`}`);
    all.push(...found.sessions);
    next = found.next;
  }
  return { all, hasMore: next !== null };
}

const sessionLink = ({ id, title, createdAt }) =>
  h('a', { href: `#/sessions/${id}` }, h('span', { class: 'clip' }, title || 'Empty session'), timeOf(createdAt));

async function refresh() {
  const mine = ++refreshes;
  const [sessions, approvals, writes] = await Promise.all([
    loadSessions(),
    get(`approvals?limit=${PAGE}`),
    get(`writes?limit=${PAGE}`),
  ]);
  if (mine !== refreshes) return;
  waiting = { approvals: approvals.approvals, writes: writes.writes };
  const label = (count, more) => (count ? `${count}${more ? '+' : ''}` : '');
  byId('approvals-count').textContent = label(waiting.approvals.length, approvals.next);
  byId('writes-count').textContent = label(waiting.writes.length, writes.next);
  const total = label(waiting.approvals.length + waiting.writes.length, approvals.next || writes.next);
  byId('total-count').textContent = total;
  document.title = total ? `(${total}) Reins` : 'Reins';
  syncList(byId('sessions'), sessions.all, ({ id, title }) => id + title, sessionLink);
  byId('more-sessions').hidden = !sessions.hasMore;
  markCurrentLink();
  onWaiting?.();
}

const watch = (kind) => (listener) => {
  onWaiting = () => waiting[kind] && listener(waiting[kind]);
  onWaiting();
};

function viewOf(hash, signal) {
  const sessionId = /^#\/sessions\/([\w-]+)$/.exec(hash)?.[1];
  if (sessionId) return sessionView(sessionId, signal);
  if (hash === '#/approvals') return approvalsView(watch('approvals'));
  if (hash === '#/writes') return writesView(watch('writes'));
  return hash === '#/usage' ? usageView(signal) : newSessionView();
}

function showView() {
  if (!isSignedIn()) return;
  view.abort();
  view = new AbortController();
  onWaiting = undefined;
  setMenu(false);
  byId('view').replaceChildren(...viewOf(location.hash, view.signal));
  // On a phone, focus in a field would raise the keyboard over what the person came to read.
  ((matchMedia('(pointer: fine)').matches && byId('message')) || byId('view')).focus();
  markCurrentLink();
  announceChange();
}

async function enter() {
  const { tenant, user, banner } = await get('me');
  byId('who').textContent = `${user} · ${tenant}`;
  byId('banner').textContent = banner ?? '';
  byId('banner').hidden = !banner;
  byId('sign-in').hidden = true;
  byId('shell').hidden = false;
  showView();
}

function leave() {
  setToken();
  // A reload leaves nothing of one tenant on the page for the next.
  if (isSignedIn()) return location.replace(location.pathname);
  byId('sign-in').hidden = false;
  byId('token').focus();
}

byId('sign-in').addEventListener('submit', async (event) => {
  event.preventDefault();
  setToken(byId('token').value.replace(/[^!-~]/g, ''));
  byId('token').value = '';
  await enter().catch((error) => {
    byId('sign-in-error').textContent =
      error.status === 401 ? 'This token is unknown, or has been revoked.' : error.message;
  });
});
byId('sign-out').addEventListener('click', leave);
byId('menu').addEventListener('click', () => setMenu(byId('menu').ariaExpanded === 'false'));
byId('sidebar').addEventListener('click', ({ target }) => target.closest('a') && setMenu(false));
byId('more-sessions').addEventListener('click', () => {
  sessionPages++;
  announceChange();
});

addEventListener('hashchange', showView);
addEventListener('keydown', (event) => {
  if (!isSignedIn() || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === 'Escape') return byId('view').focus();
  if (event.target.matches('input, textarea') || !(event.key === '/' || SHORTCUTS[event.key])) return;
  event.preventDefault();
  if (event.key === '/') byId('message')?.focus();
  else location.hash = SHORTCUTS[event.key];
});

news.addEventListener('signed-out', leave);
news.addEventListener('changed', () => {
  clearTimeout(refreshTimer);
  // The next poll makes up for a refresh that fails.
  refreshTimer = setTimeout(() => refresh().catch(() => {}), REFRESH_DELAY_MS);
});
setInterval(() => isSignedIn() && !document.hidden && announceChange(), POLL_MS);

enter().catch((error) => error.status === 401 || showError(error));
