import { Console } from 'node:console';
import { fstatSync } from 'node:fs';
import { Writable } from 'node:stream';
import { inert, readPipedInput } from '@reins/terminal';

export const warn = (message: string) => void process.stderr.write(`${inert(message)}\n`);

export const useColor = () => !process.env.NO_COLOR && process.env.TERM !== 'dumb';

// On Node 22, a plain stat of a pipe or socket makes the next import stop following links. One with bigints does not.
const isShellPipe = () => fstatSync(0, { bigint: true }).isFIFO();

/** A shell's pipe is worth waiting for. The socket that a parent program leaves open and silent is not. */
const firstByteMs = () => (isShellPipe() ? 10_000 : 500);

export async function pipedText(): Promise<string> {
  const text = await readPipedInput(process.stdin, { firstByteMs: firstByteMs() });
  if (text === undefined && isShellPipe()) warn('Nothing was piped in for 10 s, so the message goes on its own.');
  return text ?? '';
}

/** Whether a script is sending lines. It does not wait for their end, and they cannot be read afterwards. */
export async function hasPipedInput(): Promise<boolean> {
  const { stdin } = process;
  if (stdin.isTTY) return false;
  const timer = setTimeout(() => stdin.destroy(), firstByteMs());
  return stdin
    .some(() => true)
    .catch(() => false)
    .finally(() => clearTimeout(timer));
}

/** While `work` runs, only the stream that it is given reaches stdout. What a plugin logs goes to stderr. */
export async function withStdoutReserved<T>(work: (stdout: Writable) => Promise<T>): Promise<T> {
  const { stdout, stderr } = process;
  const { write } = stdout;
  // A reader that has gone, such as `head`, is no reason to crash in the middle of a write.
  const ignore = () => {};
  const reserved = new Writable({
    write: (chunk, encoding, done) => write.call(stdout, chunk, encoding, () => done()),
  });
  stdout.on('error', ignore);
  stdout.write = stderr.write.bind(stderr);
  try {
    return await work(Object.assign(reserved, { isTTY: stdout.isTTY }));
  } finally {
    await new Promise((resolve) => reserved.end(resolve));
    stdout.write = write;
  }
}

/** A plugin's log line would land in the middle of a screen that is being redrawn. Returns what puts the console back. */
export function divertConsole(print: (text: string) => void): () => void {
  const original = console;
  const screen = new Writable({
    write(chunk, _encoding, done) {
      print(String(chunk).trimEnd());
      done();
    },
  });
  globalThis.console = new Console(screen, process.stderr.isTTY ? screen : process.stderr);
  return () => {
    globalThis.console = original;
  };
}
