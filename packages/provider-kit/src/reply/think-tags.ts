import type { LlmReply, LlmRequest, ReplyPart } from '@reins/core';

const THINK = { open: '<think>', close: '</think>' };
/** The tags that models are trained to write. `<thinking>` is not one: prompts ask for it, and hosts then read it. */
const TAGS = [
  THINK,
  { open: '[THINK]', close: '[/THINK]' },
  { open: '◁think▷', close: '◁/think▷' },
  { open: '<seed:think>', close: '</seed:think>' },
];

const tagsThatOpen = (text: string) => TAGS.find(({ open }) => text.startsWith(open));

type Listener = Pick<LlmRequest, 'onText' | 'onThinking'>;

/** The length of the longest end of `text` that could be the start of the closing tag. */
function partialTagLength(text: string, close: string): number {
  const start = text.lastIndexOf(close.charAt(0));
  return start >= 0 && close.startsWith(text.slice(start)) ? text.length - start : 0;
}

/**
 * Sorts out the reasoning that open models write into their text, where the server has no parser for it. Only a tag
 * that opens the reply counts, so an answer may still speak of such tags.
 */
export class ThinkTags {
  readonly #listener: Listener;
  #state: 'start' | 'thinking' | 'after' | 'text' = 'start';
  /** Text that may yet turn out to be part of a tag. */
  #held = '';
  #close = THINK.close;

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  add(delta: string): void {
    if (this.#state === 'text') this.#listener.onText(delta);
    else if (this.#state === 'start') this.#addAtStart(delta);
    else if (this.#state === 'thinking') this.#addThinking(delta);
    else if (/\S/.test(delta)) this.#beginText(delta.trimStart());
  }

  /** Passes on what was held back, and gives the reply with its reasoning in a part of its own. */
  finish(reply: LlmReply): LlmReply {
    if (this.#held && this.#state === 'start') this.#listener.onText(this.#held);
    else if (this.#held) this.#listener.onThinking(this.#held);
    const index = reply.content.findIndex((part) => part.type === 'text');
    const part = reply.content[index];
    const split = part?.type === 'text' && splitText(part.text);
    if (!split) return reply;
    const parts: ReplyPart[] = [];
    if (split.reasoning) parts.push({ type: 'reasoning', text: split.reasoning });
    if (split.text) parts.push({ ...part, text: split.text });
    return { ...reply, content: reply.content.toSpliced(index, 1, ...parts) };
  }

  #addAtStart(delta: string): void {
    const seen = this.#held + delta;
    const start = seen.trimStart();
    this.#held = '';
    const tags = tagsThatOpen(start);
    if (tags) {
      this.#state = 'thinking';
      this.#close = tags.close;
      this.#addThinking(start.slice(tags.open.length));
    } else if (TAGS.some(({ open }) => open.startsWith(start)) && seen.length < 100) this.#held = seen;
    else this.#beginText(seen);
  }

  #addThinking(delta: string): void {
    const seen = this.#held + delta;
    const close = seen.indexOf(this.#close);
    const end = close >= 0 ? close : seen.length - partialTagLength(seen, this.#close);
    if (end > 0) this.#listener.onThinking(seen.slice(0, end));
    this.#held = close >= 0 ? '' : seen.slice(end);
    if (close < 0) return;
    this.#state = 'after';
    this.add(seen.slice(close + this.#close.length));
  }

  #beginText(text: string): void {
    this.#state = 'text';
    this.#listener.onText(text);
  }
}

function splitText(whole: string): { reasoning: string; text: string } | undefined {
  const start = whole.trimStart();
  const opened = tagsThatOpen(start);
  const tags = opened ?? THINK;
  const close = start.indexOf(tags.close);
  const before = close >= 0 ? start.slice(0, close) : start;
  const text = close >= 0 ? start.slice(close + tags.close.length) : '';
  if (opened) return { reasoning: before.slice(opened.open.length).trim(), text: text.trimStart() };
  // Some chat templates put the opening tag in the prompt. The closing one then stands alone on its line.
  const closesAlone = before.endsWith('\n') && text.startsWith('\n') && !/<think|```/.test(before);
  return closesAlone ? { reasoning: before.trim(), text: text.trimStart() } : undefined;
}
