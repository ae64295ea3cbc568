import type { CompiledTool } from '../compiled-tool.ts';
import { QUESTION_PENDING, SUSPENDED, WRITE_UNKNOWN } from '../endings.ts';
import { type Admitted, admit, clearToStart, type Refused, remarkOf } from '../gate/admit.ts';
import { type ToolCallPart, textContent } from '../messages.ts';
import type { Ending } from '../result.ts';
import type { SessionState } from '../session/entries.ts';
import { childrenOfCall } from '../session/scopes.ts';
import { findQuestion, isOpen } from '../session/waits.ts';
import { currentTools, resolveCall, type Toolset } from '../toolset.ts';
import type { Turn } from '../turn.ts';
import { attempt } from './attempt.ts';
import { type CallEnd, endCalls } from './end-call.ts';
import { review, withRemark } from './review.ts';
import { refused } from './unrun.ts';
import { performWrite } from './writes.ts';

const MOST_PARALLEL_READS = 8;
// Each append stores the list of what waits, so calls beyond this many reach the gate only once some have ended.
const MOST_WAITING_AT_ONCE = 256;

/**
 * Takes a reply's calls through the gate, in order. Resolves to an ending if the turn cannot go on. Once one call
 * waits for a person, the later ones are gated, so that every approval is collected, but they do not run.
 */
export async function runCalls(turn: Turn, parts: ToolCallPart[]): Promise<Ending | undefined> {
  const { journal } = turn.runtime;
  const tools = turn.toolset ?? currentTools(turn);
  const calls = parts.map((part) => resolveCall(part, tools));
  const width = calls.every((call) => canRunBesideOthers(call, tools)) ? MOST_PARALLEL_READS : 1;
  const running = new Set<Promise<void>>();
  let isSuspended = false;
  let isHalted = false;
  try {
    for (const [index, call] of calls.entries()) {
      isHalted = turn.hasUnknownWrite;
      if (isHalted || turn.signal.aborted || turn.repeats.isTripped) break;
      const { waits } = journal.state;
      if (isSuspended && waits.length >= MOST_WAITING_AT_ONCE && !waits.some(({ callId }) => callId === call.id)) break;
      const question = findQuestion(journal.state, call.id);
      const admission = question && isOpen(question) ? DEFERRED : await admit(turn, call, tools, !isSuspended);
      if (admission.kind === 'refused') await endRefused(turn, call, admission);
      if (admission.kind === 'deferred') isSuspended = true;
      // A call with a question or a child had already begun beside the others, so it does not wait for them now.
      if (admission.kind !== 'admitted' || (isSuspended && !question && !hasChildren(turn, call))) continue;
      const run: Promise<void> = runCall(turn, parts[index] as ToolCallPart, admission).then((waitsForPerson) => {
        isSuspended ||= waitsForPerson;
        running.delete(run);
      });
      // A failure is picked up below, but may come while the next call is still at the gate.
      run.catch(() => {});
      running.add(run);
      if (running.size >= width) await Promise.race(running);
    }
    await Promise.all(running);
  } catch (error) {
    await Promise.allSettled(running);
    throw error;
  }
  // The write may have been settled by now, but the calls behind it were passed over.
  if (isHalted) return WRITE_UNKNOWN;
  return isSuspended ? (suspensionOf(journal.state) ?? SUSPENDED) : undefined;
}

const DEFERRED = { kind: 'deferred' } as const;

const hasChildren = (turn: Turn, { id }: ToolCallPart) =>
  childrenOfCall(turn.runtime.journal.state, turn.scope, id).length > 0;

/** The ending of a run that must wait, if anything in the session waits for a person. */
export function suspensionOf({ waits }: SessionState): Ending | undefined {
  const open = waits.filter(isOpen);
  if (!open.length) return undefined;
  return open.every(({ kind }) => kind === 'question') ? QUESTION_PENDING : SUSPENDED;
}

function canRunBesideOthers({ name }: ToolCallPart, { byName }: Toolset): boolean {
  const found = byName.get(name);
  const children = found?.tool.childTools?.map((childTool) => byName.get(childTool)) ?? [];
  const needsOrder = (tool: CompiledTool | undefined) => tool?.sideEffect || tool?.tool.sequential;
  return !needsOrder(found) && !children.some((tool) => needsOrder(tool) || tool?.needsApproval);
}

function endRefused(turn: Turn, part: ToolCallPart, refusal: Refused): Promise<void> {
  return endCalls(turn, [withWarning(turn, part, refused(turn, part.id, refusal))]);
}

/** Resolves to whether the call stays open, because it or a child of it waits for a person. */
async function runCall(turn: Turn, part: ToolCallPart, admitted: Admitted): Promise<boolean> {
  const refusal = await clearToStart(turn, admitted);
  if (refusal) await endRefused(turn, part, refusal);
  if (refusal || turn.signal.aborted) return false;

  const { call } = admitted;
  const { callId, name, arguments: args, sideEffect } = call;
  for (const counted of turn.lineage()) counted.toolCalls++;
  if (sideEffect) {
    await performWrite(turn, admitted, (end) => withWarning(turn, part, end));
    return false;
  }

  const startedAt = performance.now();
  turn.emit({ type: 'tool_start', callId, name, arguments: args, sideEffect });
  const outcome = await attempt(turn, admitted, callId);
  if (outcome.kind === 'suspended') return true;
  const durationMs = performance.now() - startedAt;
  const isKnown = outcome.kind === 'known';
  if (!isKnown && outcome.late) turn.runtime.keepTrackOf({ kind: 'straggler', done: outcome.late, stop() {} });
  const wasCut = !isKnown && turn.signal.aborted;
  const result = isKnown
    ? outcome
    : { ...outcome, content: textContent(`${wasCut ? 'Interrupted' : 'Error'}: ${outcome.why}`), isError: true };
  const { filtered, ...reviewed } = await review(turn, call, turn.scope, result);
  const end: CallEnd = { ...reviewed, content: withRemark(remarkOf(admitted), reviewed.content), durationMs };
  if (wasCut) end.outcome = 'interrupted';
  if (args !== part.arguments) end.arguments = args;
  await endCalls(turn, [withWarning(turn, part, end)]);
  return false;
}

function withWarning(turn: Turn, part: ToolCallPart, end: CallEnd): CallEnd {
  const warning = turn.repeats.sawCall(part.name, part.arguments, end.content);
  return warning ? { ...end, content: [...end.content, ...textContent(warning)] } : end;
}
