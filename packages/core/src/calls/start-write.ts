import type { Admitted } from '../gate/admit.ts';
import type { Runtime } from '../runtime.ts';
import type { Write } from '../session/entries.ts';
import type { Turn } from '../turn.ts';
import { attempt, type Known, type Unfinished } from './attempt.ts';
import { awaitLateResult } from './settle.ts';

/** While `work` runs, the write is its to end: a person's finding is refused, and a late result waits. */
export async function withWriteLock(runtime: Runtime, callId: string, work: () => Promise<void>): Promise<void> {
  const { promise: released, resolve: release } = Promise.withResolvers<void>();
  runtime.writing = [...runtime.writing, { callId, released }];
  try {
    await work();
  } finally {
    runtime.writing = runtime.writing.filter((write) => write.callId !== callId);
    release();
  }
}

/** Puts a write's start on disk, and only then runs its tool. `undefined` means that a cancel came between the two. */
export async function startWrite(
  turn: Turn,
  admitted: Admitted,
  write: Write,
): Promise<Known | Unfinished | undefined> {
  const { journal } = turn.runtime;
  const { callId, name, arguments: args } = write;
  const isRepeat = journal.state.writes.some(({ key }) => key === write.key);
  await journal.commit({
    type: 'write_started',
    write: { ...write, owner: journal.lease?.owner ?? '', startedAt: Date.now() },
  });
  turn.emit({ type: 'tool_start', callId, name, arguments: args, sideEffect: true });
  if (turn.signal.aborted) return undefined;
  // Neither a write nor its children can suspend.
  const outcome = (await attempt(turn, admitted, write.key, isRepeat)) as Known | Unfinished;
  if (outcome.kind === 'unfinished' && outcome.late) awaitLateResult(turn.runtime, callId, outcome.late);
  return outcome;
}
