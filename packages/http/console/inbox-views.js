import { get } from './api.js';
import { approvalForm, callCard, writeForm } from './calls.js';
import { emptyState, h, showError, syncList } from './dom.js';

const page = (title, ...content) => [
  h('header', { class: 'view-head' }, h('h1', {}, title)),
  h('div', { class: 'scroll' }, h('div', { class: 'column' }, content)),
];

function waitingCard(call, step, form) {
  const link = h('a', { class: 'push', href: `#/sessions/${call.sessionId}` }, 'Open session');
  const card = callCard(call, link);
  card.addStep(step, call.reason, call.requestedAt);
  if (call.expiresAt) card.addStep(['Expires'], new Date(call.expiresAt).toLocaleString());
  card.setForm(() => form(call));
  return card.element;
}

/** `watch` calls back with the calls that wait, now and whenever they change. */
function inbox(title, empty, watch, render) {
  const list = h('div', { class: 'stack' });
  empty.hidden = true;
  watch((calls) => {
    empty.hidden = calls.length > 0;
    syncList(list, calls, (call) => call.id, render);
  });
  return page(title, list, empty);
}

export const approvalsView = (watch) =>
  inbox('Approvals', emptyState('Nothing to approve', 'A call that needs a person waits here.'), watch, (call) =>
    waitingCard(call, [`Requested by ${call.requestedBy}`, 'warn'], approvalForm),
  );

export const writesView = (watch) =>
  inbox(
    'Unknown writes',
    emptyState('Every write is accounted for', 'A write that was cut off is never guessed at. It waits here for you.'),
    watch,
    (call) => waitingCard(call, ['Outcome unknown', 'warn'], writeForm),
  );

export function usageView(signal) {
  const content = h('div', { class: 'stack' });
  const figure = (label, value) =>
    h('div', { class: 'card' }, h('dt', { class: 'muted' }, label), h('dd', {}, value.toLocaleString()));
  get('usage', signal).then(({ period, inputTokens, outputTokens, budget }) => {
    const total = inputTokens + outputTokens;
    const month = new Date(period).toLocaleString([], { month: 'long', year: 'numeric', timeZone: 'UTC' });
    const figures = [
      figure('Input tokens', inputTokens),
      figure('Output tokens', outputTokens),
      figure('In all', total),
    ];
    const allowance =
      budget === null
        ? h('p', { class: 'muted' }, 'This tenant has no budget.')
        : h(
            'label',
            { class: 'card' },
            `${Math.max(0, budget - total).toLocaleString()} of ${budget.toLocaleString()} tokens are left.`,
            h('progress', { max: budget, value: total }),
          );
    content.append(
      h('p', {}, `The whole tenant, in ${month} (UTC).`),
      h('dl', { class: 'figures' }, figures),
      allowance,
    );
  }, showError);
  return page('Usage', content);
}
