import { elapsed, oneLine, shortCount } from '../display/format.ts';
import type { Palette } from '../display/palette.ts';
import type { Session } from '../interactive/session.ts';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
export const FRAME_MS = 100;

/** The part that changes only between steps. Sizing the context is too dear to do for each frame. */
export function figuresOf({ agent }: Session): string {
  const { total, window } = agent.contextBreakdown();
  const { inputTokens, outputTokens, complete } = agent.usage;
  return [
    `context ${Math.round((total / window) * 100)}%`,
    `${shortCount(inputTokens + outputTokens)}${complete ? '' : '+'} tokens`,
    agent.permissionMode,
    oneLine(agent.llmClient.model),
  ]
    .filter(Boolean)
    .join(' · ');
}

export function statusLine({ activity, queue, prompter }: Session, figures: string, { cyan, dim }: Palette): string {
  const queued = queue.messages.length ? ` · ${queue.messages.length} ${queue.paused ? 'paused' : 'queued'}` : '';
  if (!activity) return dim(`ready${queued} · ${figures}`);
  const spinner = prompter.current ? '?' : SPINNER[Math.floor(activity.elapsedMs / FRAME_MS) % SPINNER.length];
  return `${cyan(`${spinner} ${activity.phase}`)} ${dim(`${elapsed(activity.elapsedMs)}${queued} · ${figures}`)}`;
}
