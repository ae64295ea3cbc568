import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { Agent } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { expect, onTestFinished, vi } from 'vitest';
import { runInteractive } from '../src/index.ts';

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'reins-terminal-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function pipes({ isTTY = false } = {}) {
  const [stdin, stdout, stderr] = [1, 2, 3].map(() => Object.assign(new PassThrough(), { isTTY }));
  const written = { stdout: '', stderr: '' };
  stdout.on('data', (chunk) => {
    written.stdout += chunk;
  });
  stderr.on('data', (chunk) => {
    written.stderr += chunk;
  });
  return { stdio: { stdin, stdout, stderr }, written };
}

export const call = (name, args = {}) => ({ calls: [{ name, arguments: args }] });

export const plainTool = (name, fields) => ({
  name,
  description: `The ${name} tool.`,
  parameters: { type: 'object' },
  execute: () => 'done',
  ...fields,
});

/** A reply that says "Working" and then waits: for `release`, or for a cancel. */
export function heldReply() {
  const { promise, resolve } = Promise.withResolvers();
  const step = (request) => {
    request.onText('Working');
    request.signal.addEventListener('abort', () => resolve(''));
    return promise;
  };
  return { step, release: resolve };
}

export const lastInput = (request) => request.messages.findLast(({ role }) => role === 'user').content[0].text;

/** A plain session with a real agent. `isTTY: false` makes its input a pipe. */
export function startSession(script, { isTTY = true, host = {}, opened = {}, onOpen, ...agentOptions } = {}) {
  const { stdio, written } = pipes({ isTTY });
  const llmClient = scriptedClient(script);
  const agents = [];
  const open = async ({ root, transport }) => {
    onOpen?.({ transport });
    agents.push(new Agent({ llmClient, root, transport, ...agentOptions }));
    return { agent: agents.at(-1), ...opened };
  };
  const exited = runInteractive({ root: scratchFolder(), open, stdio, ...host });
  let readUpTo = 0;
  const session = {
    agents,
    exited,
    requests: llmClient.requests,
    stdin: stdio.stdin,
    stdout: stdio.stdout,
    output: () => written.stdout,
    type: (line) => stdio.stdin.write(`${line}\n`),
    /** Waits for text that follows whatever was last seen. */
    async see(text) {
      await vi.waitFor(() => expect(written.stdout.slice(readUpTo)).toContain(text), { timeout: 20_000, interval: 5 });
      readUpTo = written.stdout.indexOf(text, readUpTo) + text.length;
    },
    async say(line, expected) {
      session.type(line);
      await session.see(expected);
    },
    ready: () => session.see('\n> '),
  };
  onTestFinished(async () => {
    stdio.stdin.end();
    await exited;
  });
  return session;
}
