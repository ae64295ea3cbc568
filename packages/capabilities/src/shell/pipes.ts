import { execFile } from 'node:child_process';
import { closeSync, constants, openSync } from 'node:fs';
import { unlink } from 'node:fs/promises';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

export interface Pipe {
  reader: Socket;
  /** A descriptor to hand to the child, and then to close. */
  writer: number;
}

/**
 * Real pipes for stdout and stderr. Node would give a child sockets, which Linux cannot open again as `/dev/stdout` or
 * `/dev/stderr`. `undefined` where they are not needed or cannot be made, since sockets serve for all else.
 */
export async function outputPipes(): Promise<Pipe[] | undefined> {
  if (process.platform !== 'linux') return undefined;
  const paths = ['out', 'err'].map((name) => join(tmpdir(), `reins-${crypto.randomUUID()}.${name}`));
  const opened: number[] = [];
  const open = (path: string, flags: number) => opened[opened.push(openSync(path, flags)) - 1] as number;
  try {
    await promisify(execFile)('mkfifo', ['-m', '600', ...paths], { env: { PATH: '/usr/bin:/bin' } });
    return paths
      .map((path) => ({
        fd: open(path, constants.O_RDONLY | constants.O_NONBLOCK),
        writer: open(path, constants.O_WRONLY),
      }))
      .map(({ fd, writer }) => ({ reader: new Socket({ fd, writable: false }), writer }));
  } catch {
    for (const descriptor of opened) closeSync(descriptor);
    return undefined;
  } finally {
    await Promise.allSettled(paths.map((path) => unlink(path)));
  }
}
