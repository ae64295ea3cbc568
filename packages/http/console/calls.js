import { announceChange, post } from './api.js';
import { badge, h, setBadge, timeOf } from './dom.js';

const UNSEEN = /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** Spells out characters that would hide or reorder text, so that what is approved is what was read. */
const revealed = (text) =>
  text.replace(UNSEEN, (found) =>
    found
      .split('')
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      .join(''),
  );

export const folded = (label, text) =>
  h('details', {}, h('summary', {}, label), h('div', { class: 'output', tabindex: 0 }, text));

const fieldsOf = (args) =>
  Object.entries(args).flatMap(([name, value]) => [
    h('dt', {}, revealed(name)),
    h('dd', {}, revealed(typeof value === 'string' && value ? value : JSON.stringify(value, null, 2))),
  ]);

/** One tool call: its arguments, each decision with its reason, and its result. */
export function callCard({ name, arguments: args = {} }, ...headerItems) {
  const state = badge(['']);
  const fields = h('dl', { class: 'fields' }, fieldsOf(args));
  const timeline = h('ol', { class: 'timeline' });
  const header = h('header', { class: 'row' }, h('code', { class: 'name' }, revealed(name)), state, headerItems);
  const element = h('article', { class: 'card call', 'aria-label': `Call to ${name}` }, header, fields, timeline);
  let shown = JSON.stringify(args);
  let result;
  let form;
  return {
    element,
    setState: (next) => setBadge(state, next),
    addStep([label, tone], detail, time) {
      const text = h('span', {}, h('strong', {}, label), detail && ` · ${revealed(detail)}`);
      timeline.append(h('li', { 'data-tone': tone ?? '' }, text, time && timeOf(time, { seconds: true })));
    },
    /** Gives the arguments that were shown before, if they differ. */
    setArguments(next) {
      const before = shown;
      shown = JSON.stringify(next);
      if (shown === before) return undefined;
      fields.replaceChildren(...fieldsOf(next));
      return before;
    },
    setResult(text, { append = false } = {}) {
      result ??= timeline.insertAdjacentElement('afterend', folded('Result', ''));
      if (append) result.lastChild.append(text);
      else result.lastChild.textContent = text;
    },
    /** Shows the form that `make` builds, keeps the one that is there, or with no argument takes it away. */
    setForm(make) {
      if (make) form ??= element.appendChild(make());
      else {
        form?.remove();
        form = undefined;
      }
    },
  };
}

function answerForm(path, sessionId, choices, ...extras) {
  const note = h('input', { 'aria-label': 'Note', placeholder: 'Note (optional)', maxlength: 4000 });
  const error = h('p', { class: 'error', role: 'alert' });
  const setBusy = (busy) => {
    for (const button of buttons) button.disabled = busy;
  };
  const send = async (answerOf) => {
    error.textContent = '';
    setBusy(true);
    try {
      await post(path, { ...answerOf(), note: note.value.trim() || undefined, sessionId });
      document.querySelector('main').focus();
      announceChange();
    } catch (fault) {
      error.textContent = fault.message;
      setBusy(false);
    }
  };
  const buttons = choices.map(([label, answerOf], index) =>
    h('button', { type: 'button', class: index ? '' : 'primary', onclick: () => send(answerOf) }, label),
  );
  // Enter in the note must not answer for anybody.
  const onsubmit = (event) => event.preventDefault();
  return h('form', { onsubmit }, extras, h('div', { class: 'row' }, note, buttons), error);
}

export function approvalForm({ id, sessionId, arguments: args }) {
  const original = revealed(JSON.stringify(args, null, 2));
  const editor = h(
    'textarea',
    { 'aria-label': 'Arguments as JSON', rows: 6, spellcheck: 'false', hidden: true },
    original,
  );
  const edited = () => {
    try {
      return editor.value === original ? undefined : JSON.parse(editor.value);
    } catch (error) {
      throw new Error(`The arguments are not valid JSON: ${error.message}`);
    }
  };
  const choices = [
    ['Approve', () => ({ approve: true, arguments: edited() })],
    ['Deny', () => ({ approve: false })],
  ];
  const form = answerForm(`approvals/${id}`, sessionId, choices, editor);
  const onclick = ({ target }) => {
    target.remove();
    editor.hidden = false;
    editor.focus();
  };
  form.querySelector('.row').append(h('button', { type: 'button', class: 'quiet', onclick }, 'Edit'));
  return form;
}

export function writeForm({ id, sessionId }) {
  const choices = [
    ['It took effect', () => ({ applied: true })],
    ['It did not', () => ({ applied: false })],
  ];
  const advice = h('p', { class: 'muted' }, 'Look in the system that this call writes to, then say what you found.');
  return answerForm(`writes/${id}`, sessionId, choices, advice);
}
