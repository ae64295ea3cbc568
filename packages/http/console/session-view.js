import { announceChange, erase, follow, get, news, post } from './api.js';
import { approvalForm, folded, writeForm } from './calls.js';
import { badge, emptyState, h, setBadge, showError, syncList } from './dom.js';
import { createTranscript, textOf, userMessage } from './transcript.js';

const STATES = { idle: [''], running: ['Running', 'good'], suspended: ['Needs approval', 'warn'] };
const PROMPTS = {
  idle: 'Message the agent',
  running: 'Steer the agent',
  suspended: 'Queue a message',
};
const REFRESH_ON = new Set(['turn_begin', 'turn_end', 'steered', 'approval_answered', 'write_settled', 'cancelled']);
const REFRESH_DELAY_MS = 30;
const NEAR_BOTTOM_PX = 80;

function composer(send, ...controls) {
  const input = h('textarea', { id: 'message', rows: 1, 'aria-label': 'Message', placeholder: PROMPTS.idle });
  const button = h('button', { class: 'primary' }, 'Send');
  const form = h('form', { class: 'column composer' }, input, controls, button);
  input.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    const text = input.value;
    if (!text.trim() || button.disabled) return;
    button.disabled = true;
    input.value = '';
    await send(text).catch((error) => {
      input.value = text + input.value;
      showError(error);
    });
    button.disabled = false;
    announceChange();
  });
  return { form, input };
}

export function newSessionView() {
  let session;
  const { form } = composer(async (input) => {
    session ??= await post('sessions');
    await post(`sessions/${session.id}/runs`, { input });
    location.hash = `#/sessions/${session.id}`;
  });
  const welcome = emptyState(
    'What should the agent do?',
    'You will see each call that it makes, and why it was allowed.',
  );
  return [
    h('header', { class: 'view-head' }, h('h1', {}, 'New session')),
    h('div', { class: 'scroll' }, welcome),
    form,
  ];
}

/** Events are kept for a while, and the transcript for good. */
async function storedTranscript(path, signal) {
  const lines = [];
  for (let query = ''; query !== undefined; ) {
    const { messages, next } = await get(`${path}/messages${query}`, signal);
    lines.push(...messages.map(({ role, name, content }) => `${name ?? role}: ${textOf(content)}`));
    query = next === null ? undefined : `?after=${next}`;
  }
  return folded('Older events are no longer kept. Read the transcript', lines.join('\n\n'));
}

/** Keeps the end in view as content grows, unless the reader has scrolled away from it. */
function followingScroller(content, signal) {
  const scroller = h('div', { class: 'scroll' }, content);
  let lastHeight = 0;
  const observer = new ResizeObserver(() => {
    const wasAtEnd = scroller.scrollTop + scroller.clientHeight >= lastHeight - NEAR_BOTTOM_PX;
    lastHeight = scroller.scrollHeight;
    if (wasAtEnd) scroller.scrollTop = lastHeight;
  });
  observer.observe(content);
  signal.addEventListener('abort', () => observer.disconnect());
  return scroller;
}

export function sessionView(id, signal) {
  const path = `sessions/${id}`;
  const title = h('h1', { class: 'clip' });
  const state = badge(STATES.idle);
  const tokens = h('span', { class: 'muted tokens' });
  const queued = h('div', { class: 'stack' });
  const transcript = createTranscript({
    onPruned: (element) => storedTranscript(path, signal).then((older) => element.prepend(older), showError),
  });
  const stop = h('button', { type: 'button', hidden: true }, 'Stop');
  const { form, input } = composer(send, stop);
  let session = { status: 'idle' };
  let connected = true;
  let spent = 0;
  let lastSeen = 0;
  let refreshTimer;
  let refreshes = 0;

  async function send(text) {
    try {
      if (session.status === 'running') return await post(`${path}/steer`, { text });
    } catch (error) {
      if (error.code !== 'not_running') throw error;
    }
    return post(`${path}/runs`, { input: text });
  }

  function draw() {
    const { status, queuedRuns = [], approvals = [], writes = [] } = session;
    title.textContent = session.title || 'Session';
    setBadge(state, connected ? STATES[status] : ['Reconnecting', 'bad']);
    stop.hidden = status === 'idle';
    input.placeholder = PROMPTS[status];
    syncList(
      queued,
      queuedRuns,
      (run) => run.runId,
      (run) => userMessage(run.input, `${run.by} · queued`),
    );
    const forms = new Map([
      ...approvals.map((call) => [call.id, () => approvalForm(call)]),
      ...writes.map((call) => [call.id, () => writeForm(call)]),
    ]);
    // A call whose events are gone still needs its form.
    if (lastSeen >= session.lastEventId) for (const call of [...approvals, ...writes]) transcript.cardOf(call);
    for (const [callId, card] of transcript.cards) card.setForm(forms.get(callId));
  }

  function refreshSoon() {
    clearTimeout(refreshTimer);
    refreshTimer = setTimeout(async () => {
      const mine = ++refreshes;
      const current = await get(path, signal).catch(() => session);
      if (mine !== refreshes) return;
      session = current;
      draw();
    }, REFRESH_DELAY_MS);
  }

  follow(id, {
    signal,
    onConnection(isConnected) {
      connected = isConnected;
      refreshSoon();
    },
    onEvent(event, seq) {
      lastSeen = Number(seq ?? event.upTo ?? lastSeen);
      transcript.apply(event);
      if (event.type === 'model_call_completed' && event.usage) {
        spent += event.usage.inputTokens + event.usage.outputTokens;
        tokens.textContent = `${spent.toLocaleString()} tokens`;
      }
      if (REFRESH_ON.has(event.type)) announceChange();
    },
  }).catch((error) => {
    if (signal.aborted || error.status !== 404) return;
    showError(error);
    location.hash = '#/';
  });
  news.addEventListener('changed', refreshSoon, { signal });
  stop.addEventListener('click', () => post(`${path}/cancel`).then(announceChange, showError));

  async function eraseSession() {
    if (!confirm('Erase this session and its transcript? This cannot be undone.')) return;
    await erase(path);
    location.hash = '#/';
    announceChange();
  }
  const eraser = h(
    'button',
    { type: 'button', class: 'quiet', onclick: () => eraseSession().catch(showError) },
    'Erase',
  );
  const content = h('div', { class: 'column' }, transcript.element, queued);
  return [
    h('header', { class: 'view-head' }, title, state, h('span', { class: 'push' }), tokens, eraser),
    followingScroller(content, signal),
    form,
  ];
}
