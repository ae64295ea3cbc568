import type { Runtime } from './runtime.ts';
import type { Conversation } from './session/entries.ts';
import { union } from './session/fold.ts';
import { conversationOf, HOST_SCOPE } from './session/scopes.ts';
import { offeredTools } from './toolset.ts';

const NONE: readonly string[] = Object.freeze([]);

/** The names of the tools that say that their results hold outsiders' words. */
export function untrustedTools(runtime: Runtime): string[] {
  return offeredTools(runtime, runtime.session).flatMap((tool) => (tool.untrusted ? tool.name : []));
}

/** The untrusted tools whose results a conversation has seen. A result with no mark is judged by its tool's name. */
export function marksOf(runtime: Runtime, { untrusted = NONE, unmarked }: Conversation): readonly string[] {
  const byName = unmarked && untrustedTools(runtime).filter((name) => unmarked.includes(name));
  return Object.freeze(union(untrusted, byName));
}

/** The host's own call may pass on what the model said, so it is judged with the main conversation's marks. */
export function untrustedIn(runtime: Runtime, scope: string | undefined): readonly string[] {
  return marksOf(runtime, conversationOf(runtime.journal.state, scope === HOST_SCOPE ? undefined : scope));
}
