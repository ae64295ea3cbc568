import { Console } from 'node:console';
import { Writable } from 'node:stream';
import { inert } from '@reins/terminal';

export const warn = (message: string) => void process.stderr.write(`${inert(message)}\n`);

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
