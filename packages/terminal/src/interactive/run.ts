import { onEndingSignal } from '../exit.ts';
import type { HostOptions } from '../host.ts';
import type { Frontend } from './frontend.ts';
import { PlainFrontend } from './plain.ts';
import { Session } from './session.ts';

export interface InteractiveOptions extends HostOptions {
  /** Lines only, with no redrawing. It is also what you get unless both ends are the process's terminal. */
  plain?: boolean;
}

async function chooseFrontend({ plain, stdio = process, color = true }: InteractiveOptions): Promise<Frontend> {
  const onTerminal = stdio.stdin === process.stdin && stdio.stdin.isTTY && stdio.stdout.isTTY;
  if (plain || !onTerminal) return new PlainFrontend(stdio);
  const { Screen } = await import('../screen/screen.ts');
  return new Screen(color);
}

/** Talks with a person until they leave, and resolves to the exit code. Rejects when the agent cannot be opened. */
export async function runInteractive(options: InteractiveOptions): Promise<number> {
  const frontend = await chooseFrontend(options);
  const session = new Session(options, frontend);
  await session.start();
  const { stdout } = options.stdio ?? process;
  const onBrokenOutput = () => session.leave(0);
  stdout.on('error', onBrokenOutput);
  const stopListening = onEndingSignal((code, signal) =>
    signal === 'SIGINT' && session.activity ? session.stop() : session.leave(code),
  );
  try {
    frontend.start(session);
    return await session.finished;
  } finally {
    await frontend.stop();
    stopListening();
    stdout.off('error', onBrokenOutput);
  }
}
