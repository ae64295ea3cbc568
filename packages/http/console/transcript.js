import { callCard, folded } from './calls.js';
import { h } from './dom.js';

const OUTCOMES = {
  ok: ['Done', 'good'],
  error: ['Failed', 'bad'],
  denied: ['Denied', 'bad'],
  skipped: ['Not run'],
  interrupted: ['Interrupted', 'warn'],
  unknown: ['Outcome unknown', 'warn'],
};
const DECISIONS = { allow: ['Allowed', 'good'], ask: ['Asked', 'warn'], deny: ['Denied', 'bad'] };
const ENDINGS = { interrupted: ['Interrupted', 'warn'], failed: ['Failed', 'bad'] };

export function textOf(content) {
  if (typeof content === 'string') return content;
  return content.map((part) => ({ text: part.text, image: '[image]' })[part.type] ?? '').join('');
}

export const userMessage = (content, caption) =>
  h(
    'div',
    { class: 'from-user' },
    h('p', { class: 'message', dir: 'auto' }, textOf(content)),
    h('span', { class: 'muted' }, caption),
  );

const assistantMessage = (text) => h('p', { class: 'message from-agent', dir: 'auto' }, text);

/** Draws a session from its events, whether they are replayed or live. */
export function createTranscript({ onPruned }) {
  const element = h('div', { class: 'stack', role: 'log', 'aria-label': 'Conversation' });
  const cards = new Map();
  const begunRuns = new Set();
  let draft;

  const note = (text, tone) => element.append(h('p', { class: 'note', 'data-tone': tone ?? '' }, text));

  function cardOf({ callId, name, arguments: args, parentCallId }) {
    if (!cards.has(callId)) {
      const card = callCard({ name, arguments: args }, parentCallId && h('span', { class: 'muted push' }, 'sub-agent'));
      cards.set(callId, card);
      element.append(card.element);
    }
    return cards.get(callId);
  }

  function dropDraft() {
    draft?.remove();
    draft = undefined;
  }

  const ofMainTurn = {
    turn_begin({ input, resumed, context, runId }) {
      dropDraft();
      if (!resumed && !begunRuns.has(runId)) element.append(userMessage(input, context?.user));
      begunRuns.add(runId);
    },
    text_delta({ text }) {
      draft ??= element.appendChild(assistantMessage(''));
      // A screen reader waits for the whole reply.
      draft.ariaHidden = 'true';
      draft.append(text);
    },
    model_call_retried({ message }) {
      dropDraft();
      note(`The model is asked again: ${message}`);
    },
    model_call_completed({ message, purpose }) {
      if (purpose !== 'reply') return;
      dropDraft();
      for (const part of message.content) {
        if (part.type === 'reasoning' && part.text) element.append(folded('Reasoning', part.text));
        if (part.type === 'text') element.append(assistantMessage(part.text));
        if (part.type === 'tool_call') cardOf({ ...part, callId: part.id });
      }
    },
    turn_end({ status, reason, error, output }) {
      if (draft && output) element.append(assistantMessage(output));
      dropDraft();
      const [label, tone] = ENDINGS[status] ?? [];
      if (label) note(`${label}: ${error ?? reason}`, tone);
    },
    cancelled: ({ by }) => note(`Cancelled by ${by}.`),
    steered: ({ text, by }) => element.append(userMessage(text, `${by} · steering`)),
    compaction: ({ status, kind }) =>
      status === 'success' && kind !== 'microcompact' && note('Earlier messages were summarised for the model.'),
    notice: ({ message }) => note(message),
    events_pruned: () => onPruned(element),
  };

  const ofAnyCall = {
    permission_decision(event) {
      const { outcome, source, rule, reason, by, time } = event;
      const card = cardOf(event);
      const before = card.setArguments(event.arguments);
      if (before && source === 'approval') card.addStep(['Edited', 'warn'], `it was ${before}`, time);
      const [label, tone] = DECISIONS[outcome];
      const who = by ? `${outcome === 'allow' ? 'Approved' : label} by ${by}` : label;
      card.addStep([who, tone], by ? card.note : `${reason} (${rule ?? source})`, time);
      card.setState(outcome === 'ask' ? ['Needs approval', 'warn'] : [label, tone]);
    },
    approval_answered(event) {
      cardOf(event).note = event.note;
      cardOf(event).setState([`${event.approve ? 'Approved' : 'Denied'} by ${event.by}`]);
    },
    tool_start: (event) => cardOf(event).setState(['Running']),
    tool_output: (event) => cardOf(event).setResult(event.text, { append: true }),
    tool_complete(event) {
      const { outcome, durationMs, content, time } = event;
      const card = cardOf(event);
      card.setState(OUTCOMES[outcome]);
      if (outcome !== 'denied')
        card.addStep(OUTCOMES[outcome], outcome !== 'skipped' && `${Math.round(durationMs)} ms`, time);
      card.setResult(textOf(content));
    },
    write_settled(event) {
      const state = event.applied ? ['Took effect', 'good'] : ['Did not take effect'];
      cardOf(event).setState(state);
      cardOf(event).addStep([`Settled by ${event.by}`, state[1]], event.note, event.time);
    },
  };

  return {
    element,
    cards,
    cardOf,
    apply: (event) => (ofAnyCall[event.type] ?? (event.parentCallId ? undefined : ofMainTurn[event.type]))?.(event),
  };
}
