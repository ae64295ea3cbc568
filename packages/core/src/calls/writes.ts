import { type Admitted, groundsOfAdmission, remarkOf } from '../gate/admit.ts';
import { earlierUnknownWrite } from '../gate/judge.ts';
import type { Write } from '../session/entries.ts';
import type { Turn } from '../turn.ts';
import { type CallEnd, endCalls } from './end-call.ts';
import { findOutcome } from './recover.ts';
import { startWrite, withWriteLock } from './start-write.ts';
import { skipped } from './unrun.ts';
import { endOfWrite, withOtherAttempts } from './write-ends.ts';

/** Runs a write that has passed the gate. Its start goes on record first, and its outcome is never guessed. */
export function performWrite(turn: Turn, admitted: Admitted, amend: (end: CallEnd) => CallEnd): Promise<void> {
  const { runtime } = turn;
  const write = toWrite(turn, admitted);
  const { callId, name } = write;
  return withWriteLock(runtime, callId, async () => {
    const startedAt = performance.now();
    const first = await startWrite(turn, admitted, write);
    if (!first) return endCalls(turn, [{ ...skipped({ id: callId, name }, 'it was cancelled.'), write }]);
    const outcome = first.kind === 'known' ? first : await findOutcome(turn, callId, first, !first.late);
    const durationMs = performance.now() - startedAt;
    const end = { ...(await endOfWrite(turn, write, outcome)), durationMs };
    const [own, ...others] = withOtherAttempts(runtime, end);
    await endCalls(turn, [outcome.kind === 'known' ? amend(own as CallEnd) : end, ...others]);
  });
}

function toWrite(turn: Turn, admitted: Admitted): Write {
  const { callId, name, context, writeId } = admitted.call;
  const { json, input } = admitted.args;
  return {
    callId,
    name,
    context,
    arguments: json,
    input: input === json ? undefined : input,
    quoted: admitted.quoted,
    key: earlierUnknownWrite(turn, name, json)?.key ?? callId,
    writeId: writeId === callId ? undefined : writeId,
    scope: turn.scope,
    turnId: turn.turnId,
    remark: remarkOf(admitted),
    grounds: groundsOfAdmission(admitted),
    isDryRun: turn.runtime.substitute && true,
    owner: '',
    startedAt: 0,
  };
}
