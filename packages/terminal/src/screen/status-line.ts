import { visibleWidth } from '@earendil-works/pi-tui';
import { dollars, elapsed, oneLine, shortCount } from '../display/format.ts';
import type { Palette } from '../display/palette.ts';
import type { Session } from '../interactive/session.ts';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
export const FRAME_MS = 100;

/** The part that changes only between steps. Sizing the context costs too much to do for each frame. */
export function figuresOf({ agent }: Session): string[] {
  const { total, window } = agent.contextBreakdown();
  const { inputTokens, outputTokens, costUsd, complete } = agent.usage;
  const more = complete ? '' : '+';
  return [
    `context ${Math.round((total / window) * 100)}%`,
    `${shortCount(inputTokens + outputTokens)}${more} tokens`,
    costUsd ? dollars(costUsd) + more : '',
    agent.permissionMode ?? '',
    oneLine(agent.llmClient.model),
  ].filter(Boolean);
}

/** In a narrow window it takes more lines, since the mode and the cost matter there too. */
export function statusLines(session: Session, figures: readonly string[], width: number, { cyan, dim }: Palette) {
  const { activity, queue, prompter } = session;
  const queued = queue.messages.length ? [`${queue.messages.length} ${queue.paused ? 'paused' : 'queued'}`] : [];
  let line = dim('ready');
  if (activity) {
    const spinner = prompter.current ? '?' : SPINNER[Math.floor(activity.elapsedMs / FRAME_MS) % SPINNER.length];
    line = `${cyan(`${spinner} ${oneLine(activity.phase)}`)} ${dim(elapsed(activity.elapsedMs))}`;
  }
  const lines: string[] = [];
  for (const item of [...queued, ...figures]) {
    const fits = visibleWidth(`${line} · ${item}`) <= width;
    if (!fits) lines.push(line);
    line = fits ? `${line} ${dim(`· ${item}`)}` : dim(item);
  }
  return [...lines, line];
}
