import { errorMessage, type ToolContext, ToolError } from '@reins/core';
import { TOOL_NAMES } from '@reins/node-kit';
import type { ShellExecutor, ShellRequest } from '../ports/shell-executor.ts';
import type { SavedOutputs } from '../saved-outputs.ts';
import { OutputBuffer } from './output-buffer.ts';
import { exitText, filterOutput, streamText, WITHHELD } from './report.ts';

const MOST_JOBS = 16;
const LOG_END_BYTES = 64 * 1024;
const LOG_INTERVAL_MS = 200;

interface Job {
  sessionId: string;
  stop: AbortController;
  ended: Promise<void>;
}

/** Commands that outlive their call. Each has a log, and ends with its session. */
export class BackgroundJobs {
  readonly #jobs = new Set<Job>();
  readonly #outputs: SavedOutputs;

  constructor(outputs: SavedOutputs) {
    this.#outputs = outputs;
  }

  async start(shell: ShellExecutor, request: ShellRequest, untrusted: readonly string[], context: ToolContext) {
    const { sessionId, session, signal } = context;
    if (this.#of(sessionId).length >= MOST_JOBS) {
      throw new ToolError(`${MOST_JOBS} background commands are running already. End one first.`);
    }
    const logPath = await this.#outputs.save(TOOL_NAMES.runShellCommand, '', untrusted, session).catch((cause) => {
      throw new ToolError(`The command was not started, since its log cannot be made: ${errorMessage(cause)}`, {
        cause,
      });
    });
    if (signal.aborted) throw new ToolError('The command was cancelled before it started.');
    const log = jobLog(async (text) =>
      this.#outputs.rewrite(logPath, await filterOutput(text, session).catch(() => WITHHELD)).catch((error) => {
        session.logger.warn('A background log could not be written.', { error: errorMessage(error) });
      }),
    );
    const stop = new AbortController();
    const starting = shell.start({ ...request, signal: stop.signal, onOutput: log.add });
    const ended = starting
      .then(({ done }) => done)
      .then(exitText, errorMessage)
      .then(log.end)
      .finally(() => this.#jobs.delete(job));
    const job = { sessionId, stop, ended };
    this.#jobs.add(job);
    return { pid: (await starting).pid, logPath };
  }

  async end(sessionId: string): Promise<void> {
    const jobs = this.#of(sessionId);
    for (const { stop } of jobs) stop.abort();
    await Promise.all(jobs.map(({ ended }) => ended));
  }

  #of(sessionId: string): Job[] {
    return [...this.#jobs].filter((job) => job.sessionId === sessionId);
  }
}

/** Rewrites the whole log each time, so that it stays bounded and a secret that spans two chunks is still redacted. */
function jobLog(write: (text: string) => Promise<void>) {
  const output = new OutputBuffer(LOG_END_BYTES);
  let timer: NodeJS.Timeout | undefined;
  let written = Promise.resolve();
  function flush(): Promise<void> {
    written = written.then(() => {
      timer = undefined;
      return write(streamText(output.captured()));
    });
    return written;
  }
  return {
    add(text: string): void {
      output.add(Buffer.from(text));
      timer ??= setTimeout(flush, LOG_INTERVAL_MS);
    },
    end(status: string): Promise<void> {
      clearTimeout(timer);
      output.add(Buffer.from(`\n[${status}]\n`));
      return flush();
    },
  };
}
