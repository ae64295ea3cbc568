import type { Extension, ExtensionSession } from '../ports/extension.ts';
import type { Runtime } from '../runtime.ts';
import { sendable } from '../text.ts';
import { currentTools } from '../toolset.ts';
import type { Turn } from '../turn.ts';
import type { Frame } from './estimate.ts';

function speakingTo(session: ExtensionSession, { extensions }: Runtime): readonly Extension[] {
  return session.isChild ? extensions.filter(({ inherit }) => inherit === 'all') : extensions;
}

export function systemPrompt(runtime: Runtime, session: ExtensionSession, lead: string | undefined): string {
  const sections = speakingTo(session, runtime).map((extension) =>
    typeof extension.instructions === 'function' ? extension.instructions(session) : extension.instructions,
  );
  return sendable([lead, ...sections].filter(Boolean).join('\n\n'));
}

/** What every request holds beside its messages and its reminder. */
export function frameOf(turn: Turn): Frame {
  const lead = turn.child ? turn.child.spec.instructions : turn.runtime.options.instructions;
  return { system: systemPrompt(turn.runtime, turn.session, lead), tools: currentTools(turn).specs };
}

export async function reminderOf(turn: Turn): Promise<string | undefined> {
  const sections: string[] = [];
  for (const extension of speakingTo(turn.session, turn.runtime)) {
    if (!extension.reminder) continue;
    try {
      const text = await turn.wait(extension.reminder(turn.info, turn.session));
      if (text) sections.push(text);
    } catch (error) {
      turn.signal.throwIfAborted();
      turn.runtime.reportPrivateFailure(extension.name, error);
    }
  }
  if (!sections.length) return undefined;
  // Todos and memories are the model's own text, and must not be able to close the block that they stand in.
  const body = sendable(sections.join('\n\n')).replace(/<(\/?system-reminder)/gi, '&lt;$1');
  return `<system-reminder>\n${body}\n</system-reminder>`;
}
