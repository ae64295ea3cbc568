import type { ToolOutcome } from '../events.ts';
import { checkedContent } from '../input.ts';
import { type ContentPart, type ToolCallPart, textContent, textOf } from '../messages.ts';
import type { ToolResult } from '../ports/extension.ts';
import type { GatedCall } from '../ports/permission-engine.ts';
import type { EntryBody } from '../session/entries.ts';
import { scopeOfCall } from '../session/fold.ts';
import { clipText } from '../text.ts';
import type { Turn } from '../turn.ts';
import { untilAborted } from '../waiting.ts';

const RESULT_LIMIT = 40_000;
// Room for an extension that cut a result to the limit to say where the rest is.
const RESULT_SLACK = 1000;

export interface Finished {
  callId: string;
  name: string;
  outcome: ToolOutcome;
  content: ContentPart[];
  /** Why the outcome is unknown. */
  why?: string;
  durationMs?: number;
}

export function skipped({ id, name }: ToolCallPart, why: string): Finished {
  return { callId: id, name, outcome: 'skipped', content: textContent(`Not run: ${why} This call never started.`) };
}

/** The result of a call that is still open when its turn is over. */
export function leftOpen(turn: Turn, call: ToolCallPart, why: string): Finished {
  const begun = childrenNote(turn, call.id);
  if (!begun) return skipped(call, why);
  return {
    callId: call.id,
    name: call.name,
    outcome: 'interrupted',
    content: textContent(`Interrupted: ${why} ${begun}`),
  };
}

/** An open call that has a child did start, and may have written. */
export function childrenNote(turn: Turn, callId: string): string | undefined {
  const scope = scopeOfCall(turn.child?.scope, callId);
  const children = Object.entries(turn.runtime.journal.state.children).filter(([own]) => own.startsWith(scope));
  if (!children.length) return undefined;
  const messages = children.flatMap(([, child]) => child.messages);
  const done = new Set(
    messages.flatMap((message) => (message.role === 'tool' && !message.isError ? message.name : [])),
  );
  const ran = done.size ? ` It had run: ${[...done].join(', ')}.` : '';
  return `Its sub-agent had begun, and whatever that did stands.${ran}`;
}

export function withRemark(remark: string | undefined, content: ContentPart[]): ContentPart[] {
  return remark ? [...capped(textContent(`${remark}\n`)), ...content] : content;
}

export function capped(content: ContentPart[]): ContentPart[] {
  const text = textOf(content);
  if (text.length <= RESULT_LIMIT + RESULT_SLACK) return content;
  return [...textContent(clipText(text, RESULT_LIMIT)), ...content.filter((part) => part.type === 'image')];
}

export async function reviseResult(turn: Turn, call: GatedCall, result: ToolResult): Promise<ToolResult> {
  let revised = result;
  for (const extension of turn.runtime.extensions) {
    if (!extension.afterExecute) continue;
    try {
      const replacement = await untilAborted(extension.afterExecute(call, revised, turn.session), turn.signal);
      if (replacement?.content)
        revised = { content: checkedContent(replacement.content), isError: replacement.isError };
    } catch (error) {
      if (!turn.signal.aborted) turn.runtime.reportPrivateFailure(extension.name, error);
    }
  }
  return { content: capped(revised.content), isError: revised.isError };
}

export function resultEntry({ callId, name, outcome, content, why }: Finished): EntryBody {
  return {
    type: 'call_finished',
    message: { role: 'tool', callId, name, content, isError: outcome !== 'ok' },
    outcome,
    why,
  };
}

export function announceResult(turn: Turn, { callId, name, outcome, content, durationMs = 0 }: Finished): void {
  // A name that the model made up is model text, and events' names reach logs.
  const isMadeUp = (outcome === 'error' || outcome === 'skipped') && turn.toolset?.byName.has(name) === false;
  turn.emit({ type: 'tool_complete', callId, name: isMadeUp ? '(unknown)' : name, outcome, content, durationMs });
}

/** Journals results together with `alongside`, so that a crash leaves all of it or none, and then announces them. */
export async function recordResults(
  turn: Turn,
  results: Finished[],
  { before = [], after = [] }: { before?: EntryBody[]; after?: EntryBody[] } = {},
): Promise<void> {
  if (!before.length && !results.length && !after.length) return;
  await turn.commit(...before, ...results.map(resultEntry), ...after);
  for (const result of results) announceResult(turn, result);
}
