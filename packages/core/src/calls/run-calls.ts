import type { CompiledTool } from '../compiled-tool.ts';
import { SUSPENDED, WRITE_UNKNOWN } from '../endings.ts';
import { type Admitted, admit, clearToStart, type Refused } from '../gate/admit.ts';
import { type ToolCallPart, textContent } from '../messages.ts';
import type { ToolResult } from '../ports/extension.ts';
import type { Ending } from '../result.ts';
import { currentTools, type Toolset } from '../toolset.ts';
import type { Turn } from '../turn.ts';
import { attempt } from './attempt.ts';
import { capped, type Finished, recordResults, reviseResult, withRemark } from './results.ts';
import { performWrite } from './writes.ts';

const MOST_PARALLEL_READS = 8;

/**
 * Takes a reply's calls through the gate, in order. Resolves to an ending if the turn cannot go on. Once one call
 * waits for a person, the later ones are gated, so that every question is collected, but they do not run.
 */
export async function runCalls(turn: Turn, calls: ToolCallPart[]): Promise<Ending | undefined> {
  const tools = turn.toolset ?? currentTools(turn);
  const width = calls.every((call) => canRunBesideOthers(call, tools)) ? MOST_PARALLEL_READS : 1;
  const running = new Set<Promise<void>>();
  let isSuspended = false;
  let isHalted = false;
  try {
    for (const part of calls) {
      isHalted = turn.hasUnknownWrite;
      if (isHalted || turn.signal.aborted || turn.repeats.isTripped) break;
      const admission = await admit(turn, part, tools);
      if (admission.kind === 'refused') await recordRefusal(turn, part, admission);
      if (admission.kind === 'deferred') isSuspended = true;
      if (admission.kind !== 'admitted' || isSuspended) continue;
      const run: Promise<void> = runCall(turn, part, admission).then((childWaits) => {
        isSuspended ||= childWaits;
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
  return isSuspended ? SUSPENDED : undefined;
}

function canRunBesideOthers({ name }: ToolCallPart, { byName }: Toolset): boolean {
  const found = byName.get(name);
  const children = found?.tool.childTools?.map((childTool) => byName.get(childTool)) ?? [];
  const needsOrder = (tool: CompiledTool | undefined) => tool?.sideEffect || tool?.tool.sequential;
  return !needsOrder(found) && !children.some((tool) => needsOrder(tool) || tool?.needsApproval);
}

function recordRefusal(turn: Turn, part: ToolCallPart, { outcome, text }: Refused): Promise<void> {
  const content = withWarning(turn, part, capped(textContent(text)));
  return recordResults(turn, [{ callId: part.id, name: part.name, outcome, content }]);
}

/** Resolves to whether the call stays open, because a child of it waits for a person. */
async function runCall(turn: Turn, part: ToolCallPart, admitted: Admitted): Promise<boolean> {
  const refusal = await clearToStart(turn, admitted);
  if (refusal) await recordRefusal(turn, part, refusal);
  if (refusal || turn.signal.aborted) return false;

  const { callId, name, arguments: args, sideEffect } = admitted.call;
  const startedAt = performance.now();
  for (const counted of turn.lineage()) counted.toolCalls++;
  const finish = async (result: ToolResult): Promise<Finished> => {
    const durationMs = performance.now() - startedAt;
    const { content, isError } = await reviseResult(turn, admitted.call, result);
    return {
      callId,
      name,
      outcome: isError ? 'error' : 'ok',
      content: withWarning(turn, part, withRemark(admitted.remark, content)),
      durationMs,
    };
  };
  if (sideEffect) {
    await performWrite(turn, admitted, finish);
    return false;
  }

  turn.emit({ type: 'tool_start', callId, name, arguments: args, sideEffect });
  const outcome = await attempt(turn, admitted, callId);
  if (outcome.kind === 'suspended') return true;
  if (outcome.kind === 'known') {
    await recordResults(turn, [await finish(outcome)]);
    return false;
  }
  if (outcome.late) turn.runtime.keepTrackOf({ kind: 'straggler', done: outcome.late, stop() {} });
  const wasCut = turn.signal.aborted;
  const result = await finish({
    content: textContent(`${wasCut ? 'Interrupted' : 'Error'}: ${outcome.why}`),
    isError: true,
  });
  await recordResults(turn, [wasCut ? { ...result, outcome: 'interrupted' } : result]);
  return false;
}

function withWarning(turn: Turn, part: ToolCallPart, content: Finished['content']): Finished['content'] {
  const warning = turn.repeats.sawCall(part.name, part.arguments, content);
  return warning ? [...content, ...textContent(`\n\n${warning}`)] : content;
}
