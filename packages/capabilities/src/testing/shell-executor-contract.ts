import { type Awaitable, ToolError } from '@reins/core';
import { type ContractCase, ensure, ensureEqual, ensureRejects } from '@reins/core/testing';
import type { ShellExecutor, ShellRequest } from '../ports/shell-executor.ts';

/** What the contract kit needs in order to test an executor. */
export interface ShellFixture {
  /** Gives an executor, and the real path of an empty folder where its commands can write. */
  open(): Awaitable<{ shell: ShellExecutor; directory: string }>;
}

type Ask = (command: string, more?: Partial<ShellRequest>) => ShellRequest;

// A child that ignores TERM and keeps a file growing. It gives up after a minute, should an executor leave it behind.
const HEARTBEAT = `(trap '' TERM; i=0; while [ $((i += 1)) -le 1200 ]; do echo >> beats; sleep 0.05; done) &
until [ -s beats ]; do sleep 0.05; done; echo ready`;

/** The cases that every `ShellExecutor` must pass. They need a POSIX shell and the usual utilities. */
export function shellExecutorContract({ open }: ShellFixture): ContractCase[] {
  return Object.entries(CHECKS).map(([name, check]) => ({
    name,
    async run() {
      const { shell, directory } = await open();
      await check(shell, (command, more) => ({ command, directory, env: { PATH: '/usr/bin:/bin' }, ...more }));
    },
  }));
}

async function ensureNoHeartbeat(shell: ShellExecutor, ask: Ask): Promise<void> {
  const { stdout } = await shell.run(ask('rm -f beats; sleep 0.3; ls'));
  ensureEqual(stdout.head, '', 'what a child of the ended command has written since');
}

const CHECKS: Record<string, (shell: ShellExecutor, ask: Ask) => Promise<void>> = {
  async 'reports both streams and the exit code'(shell, ask) {
    const live = { stdout: '', stderr: '' };
    const onOutput: ShellRequest['onOutput'] = (text, stream) => {
      live[stream] += text;
    };
    const result = await shell.run(
      ask(`printf '\\303'; sleep 0.05; printf '\\251'; echo err >&2; exit 3`, { onOutput }),
    );
    ensureEqual(result.stdout, { head: 'é', omittedBytes: 0, tail: '' }, 'stdout');
    ensureEqual(
      [result.stderr.head, result.exitCode, result.signal, result.stopped],
      ['err\n', 3, null, null],
      'the rest',
    );
    ensureEqual(live, { stdout: 'é', stderr: 'err\n' }, 'the live output');
  },
  async 'reports a signal'(shell, ask) {
    const { exitCode, signal } = await shell.run(ask('kill -KILL $$'));
    ensureEqual([exitCode, signal], [null, 'SIGKILL'], 'the exit code and the signal');
  },
  async 'uses the given directory and environment, and gives no input'(shell, ask) {
    const request = ask('/bin/cat; echo "$(pwd -P) $GIVEN [$HOME]"', { env: { GIVEN: 'yes' }, timeoutMs: 20_000 });
    ensureEqual((await shell.run(request)).stdout.head, `${request.directory} yes []\n`, 'the output');
  },
  async 'keeps the two ends of a flood, and counts the rest'(shell, ask) {
    const { head, omittedBytes, tail } = (await shell.run(ask('echo first; yes | head -c 8000000; echo last'))).stdout;
    ensure(omittedBytes > 0, 'not all of 8 MB is held');
    ensure(head.startsWith('first\n') && tail.endsWith('last\n'), 'both ends are kept');
    ensureEqual(head.length + omittedBytes + tail.length, 8_000_011, 'the bytes accounted for');
  },
  async 'ends a command at its timeout'(shell, ask) {
    ensureEqual((await shell.run(ask('sleep 20', { timeoutMs: 50 }))).stopped, 'timeout', 'stopped');
  },
  async 'ends all of a cancelled command, and keeps its output'(shell, ask) {
    const cancel = new AbortController();
    const result = await shell.run(
      ask(`${HEARTBEAT}; wait`, { signal: cancel.signal, onOutput: () => cancel.abort() }),
    );
    ensureEqual([result.stopped, result.stdout.head], ['cancelled', 'ready\n'], 'stopped and the output');
    await ensureNoHeartbeat(shell, ask);
  },
  async 'returns when the shell exits, and leaves nothing running'(shell, ask) {
    const result = await shell.run(ask(HEARTBEAT, { timeoutMs: 20_000 }));
    ensureEqual([result.exitCode, result.stopped], [0, null], 'the exit code and stopped');
    await ensureNoHeartbeat(shell, ask);
  },
  async 'starts a job, which its signal ends'(shell, ask) {
    const cancel = new AbortController();
    const job = await shell.start(ask('sleep 20', { signal: cancel.signal }));
    cancel.abort();
    ensure(Number.isInteger(job.pid), 'a job has a pid');
    ensureEqual((await job.done).stopped, 'cancelled', 'stopped');
  },
  async 'says when a command never started'(shell, ask) {
    for (const obstacle of [{ directory: `${ask('').directory}/missing` }, { signal: AbortSignal.abort() }]) {
      const error = await ensureRejects(() => shell.run(ask('true', obstacle)), 'a command that cannot start');
      ensure(error instanceof ToolError, 'the error is a ToolError');
    }
  },
};
