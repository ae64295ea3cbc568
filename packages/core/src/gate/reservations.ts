import type { StartingWrite } from '../ports/extension.ts';
import type { Turn } from '../turn.ts';
import { votesOf, writeIdOf } from './judge.ts';
import type { Vote } from './verdict.ts';

/** Lets each extension claim what a write uses up. Resolves to the votes of those that could not. */
export async function reserve(turn: Turn, write: StartingWrite): Promise<Vote[]> {
  const objections: Vote[] = [];
  for (const extension of turn.runtime.extensions) {
    if (!extension.reserve) continue;
    // A claim that was left behind at a cancel could land after its release.
    const claim = () => turn.waitWithGrace(extension.reserve?.(write, turn.session));
    objections.push(...(await votesOf(turn, extension, claim)));
  }
  return objections.filter(({ action, shadow }) => action !== 'allow' && !shadow);
}

/** Gives the claims back, unless another attempt with the same id may still have had its effect. */
export async function release(turn: Turn, name: string, writeId: string): Promise<void> {
  const { runtime } = turn;
  if (runtime.journal.state.writes.some((write) => writeIdOf(write) === writeId)) return;
  for (const extension of runtime.extensions) {
    try {
      await turn.waitWithGrace(extension.release?.({ name, writeId }, turn.session));
    } catch (error) {
      // The claim stays, which errs on the safe side.
      runtime.reportPrivateFailure(`Releasing a claim of ${extension.name}`, error);
    }
  }
}
