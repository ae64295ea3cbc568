import { onEndingSignal } from '../exit.ts';
import type { HostOptions } from '../host.ts';
import type { Frontend } from './frontend.ts';
import { PlainFrontend } from './plain.ts';
import { Session } from './session.ts';

/** The options of `runInteractive`. */
export interface InteractiveOptions extends HostOptions {
  /** Whether to write lines only, with no redrawing. You also get that unless both ends are the process's terminal. */
  plain?: boolean;
  /** A message or a command to start with, as if the person had typed it. */
  firstLine?: string;
}

async function chooseFrontend({ plain, stdio = process, color = true }: InteractiveOptions): Promise<Frontend> {
  const onTerminal = stdio.stdin === process.stdin && stdio.stdin.isTTY && stdio.stdout.isTTY;
  if (plain || !onTerminal) return new PlainFrontend(stdio);
  const { Screen } = await import('../screen/screen.ts');
  return new Screen(color);
}

/**
 * Talks with a person until they leave, and resolves to the exit code. It rejects when the agent cannot be opened.
 * When the input is a pipe, the exit code is that of a headless run.
 *
 * @example
 * process.exitCode = await runInteractive({
 *   root: process.cwd(),
 *   open: async ({ root, transport, extensions }) => ({ agent: new Agent({ llmClient, root, transport, extensions }) }),
 * });
 */
export async function runInteractive(options: InteractiveOptions): Promise<number> {
  const frontend = await chooseFrontend(options);
  const session = new Session(options, frontend);
  await session.start();
  const { stdout } = options.stdio ?? process;
  const onBrokenOutput = () => session.leave();
  stdout.on('error', onBrokenOutput);
  const stopListening = onEndingSignal((code, signal) =>
    signal === 'SIGINT' && session.activity ? session.stop() : session.leave(code),
  );
  try {
    await frontend.start(session);
    if (options.firstLine) void session.submit(options.firstLine);
    return await session.finished;
  } finally {
    await frontend.stop();
    stopListening();
    stdout.off('error', onBrokenOutput);
  }
}
