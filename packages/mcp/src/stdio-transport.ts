import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { errorMessage, tailOf } from '@reins/core';
import { endProcessGroup, errorCode } from '@reins/node-kit';
import type { Program } from './config.ts';
import { protectNumbers } from './exact-numbers.ts';
import { MOST_MESSAGE_BYTES, NotDelivered } from './faults.ts';
import { deserializeMessage, type JSONRPCMessage, serializeMessage, type Transport } from './sdk.ts';
import { waitFor } from './wait.ts';

const EXIT_GRACE_MS = 500;
const STDERR_KEPT = 2000;

/** The SDK's own stdio transport ends only the process that it started, which for `npx` is just the wrapper. */
export class StdioTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  readonly #program: Program;
  #line = { pieces: [] as Buffer[], bytes: 0 };
  #child: ChildProcessWithoutNullStreams | undefined;
  #exited: Promise<unknown> = Promise.resolve();
  #drained: Promise<unknown> = Promise.resolve();
  #closing: Promise<void> | undefined;
  #ending: string | undefined;
  #stderr = '';

  constructor(program: Program) {
    this.#program = program;
  }

  /** Why the transport closed, if it did so by itself. */
  get fault(): string | undefined {
    const said = this.#stderr.trim();
    return this.#ending && said ? `${this.#ending} It last wrote: ${said}` : this.#ending;
  }

  async start(): Promise<void> {
    const { command, args, env, cwd } = this.#program;
    if (cwd && !existsSync(cwd)) throw new Error(`Its folder ${cwd} does not exist.`);
    const child = spawn(command, args, { env, cwd, detached: true });
    this.#child = child;
    this.#exited = once(child, 'exit').catch(() => {});
    this.#drained = once(child, 'close').catch(() => {});
    child.on('exit', (code, signal) => this.#fail(`Its process ended with ${signal ?? `exit code ${code}`}.`));
    child.stdin?.on('error', (error) => this.onerror?.(error));
    child.stdout?.on('data', (chunk: Buffer) => this.#receive(chunk));
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.#stderr = tailOf(this.#stderr + text, STDERR_KEPT);
    });
    await once(child, 'spawn').catch((cause) => {
      throw errorCode(cause) === 'ENOENT' ? new Error(`The command ${command} was not found.`, { cause }) : cause;
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (this.#closing || !this.#child) throw new NotDelivered('session_ended', this.fault ?? 'Its process is ending.');
    this.#child.stdin.write(serializeMessage(message));
  }

  close(): Promise<void> {
    this.#closing ??= this.#end();
    return this.#closing;
  }

  #fail(ending: string): void {
    if (!this.#closing) this.#ending = ending;
    void this.close();
  }

  #receive(chunk: Buffer): void {
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf('\n', start);
      const piece = chunk.subarray(start, end < 0 ? undefined : end);
      start += piece.length + 1;
      this.#line.bytes += piece.length;
      if (this.#line.bytes > MOST_MESSAGE_BYTES) {
        this.#fail(`It sent a message of over ${MOST_MESSAGE_BYTES / 2 ** 20} MiB.`);
        return;
      }
      this.#line.pieces.push(piece);
      if (end >= 0) this.#deliverLine();
    }
  }

  #deliverLine(): void {
    const text = Buffer.concat(this.#line.pieces).toString();
    this.#line = { pieces: [], bytes: 0 };
    try {
      this.onmessage?.(deserializeMessage(protectNumbers(text)));
    } catch (cause) {
      // Many servers print a banner on stdout.
      this.onerror?.(new Error(`A line on stdout is not JSON-RPC: ${errorMessage(cause)}`));
    }
  }

  async #end(): Promise<void> {
    const child = this.#child;
    if (child?.pid) {
      child.stdin.end();
      await waitFor(this.#exited, { timeoutMs: EXIT_GRACE_MS });
      await endProcessGroup(child.pid);
      // Where there are no process groups, this is all that can be done.
      child.kill('SIGKILL');
      await waitFor(this.#drained, { timeoutMs: EXIT_GRACE_MS });
    }
    for (const stream of child?.stdio ?? []) stream?.destroy();
    this.onclose?.();
  }
}
