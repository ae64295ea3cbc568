import { CANCELLED } from './endings.ts';
import { ConfigError, ReinsError } from './errors.ts';
import type { AgentEvent } from './events.ts';
import { copyJson, type Json } from './json.ts';
import { closeIdleTurn } from './loop/close-turn.ts';
import { type Opening, playTurn } from './loop/play-turn.ts';
import type { RunOptions } from './options.ts';
import type { RunResult } from './result.ts';
import type { Runtime } from './runtime.ts';
import { HOST_SCOPE } from './session/scopes.ts';
import { Turn } from './turn.ts';
import { settlesWithin } from './waiting.ts';

const EXECUTION_ID = /^[\w-]{1,128}$/;

/** Lets an agent do one thing at a time, and stops it: at a cancel, and when the agent closes. */
export class Runner {
  active: { turn: Turn; done: Promise<unknown> } | undefined;
  /** The latest `cancel()`, which a run that follows must wait for. */
  voiding: Promise<unknown> | undefined;
  readonly #runtime: Runtime;
  #closing: Promise<void> | undefined;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  play<Output, Context>(
    opening: Opening,
    options: RunOptions<Output, unknown>,
    listener?: (event: AgentEvent) => void,
  ) {
    if (options.executionId !== undefined && !EXECUTION_ID.test(options.executionId)) {
      throw new ConfigError('executionId must be 1 to 128 letters, digits, hyphens or underscores.');
    }
    return this.#occupy({ ...options, context: copyJson(options.context as Json) }, (turn) => {
      turn.listener = listener;
      return playTurn(turn, opening) as Promise<RunResult<Output, Context>>;
    });
  }

  /** Runs work on the conversation that is no turn, such as a compaction. */
  async maintain<T>(options: { signal?: AbortSignal }, work: (turn: Turn) => Promise<T>): Promise<T> {
    return this.#occupy(options, (turn) => {
      turn.isEnding = true;
      return this.#runtime.journal.holding(async () => {
        await this.#runtime.load();
        turn.context = turn.conversation.turn?.context;
        return work(turn);
      });
    });
  }

  abort(): void {
    this.active?.turn.abort.abort(undefined);
  }

  async cancel(): Promise<void> {
    const { active } = this;
    const { closed, journal } = this.#runtime;
    this.abort();
    const voiding = Promise.allSettled([this.voiding, active?.done]).then(async () => {
      // What was stopped may have been a compaction, or a resume that had not yet taken the turn up.
      if (!closed && (!active || journal.state.waits.length)) await this.#voidOpenTurn();
    });
    this.voiding = voiding.catch(() => {});
    await voiding;
  }

  close(): Promise<void> {
    this.#closing ??= this.#shutDown();
    return this.#closing;
  }

  refuseIfBusy(): void {
    this.refuseIfClosed();
    if (!this.active) return;
    throw new ReinsError('agent_busy', 'This agent is already running a turn. Wait for it, or steer() or cancel() it.');
  }

  refuseIfClosed(): void {
    if (this.#runtime.closed) throw new ReinsError('agent_closed', 'This agent is closed.');
  }

  #occupy<T>(options: RunOptions<unknown, Json>, work: (turn: Turn) => Promise<T>): Promise<T> {
    this.refuseIfBusy();
    const runtime = this.#runtime;
    const turn = new Turn(runtime, options);
    runtime.announce = (event) => turn.emit(event);
    const done = Promise.resolve(this.voiding)
      .then(() => work(turn))
      .finally(() => {
        turn.abort.unlink();
        this.active = runtime.announce = undefined;
      });
    this.active = { turn, done };
    return done;
  }

  async #voidOpenTurn(): Promise<void> {
    const runtime = this.#runtime;
    const { journal } = runtime;
    const isHeldElsewhere = await journal.refresh();
    if (journal.index().status === 'idle' || (isHeldElsewhere && !journal.state.waits.length)) return;
    await journal.holding(async () => {
      for (const scope of [HOST_SCOPE, undefined]) await closeIdleTurn(runtime, scope, CANCELLED);
    });
  }

  async #shutDown(): Promise<void> {
    const runtime = this.#runtime;
    runtime.closed = true;
    this.abort();
    const background = runtime.lingering.filter(({ kind }) => kind === 'background');
    for (const child of background) child.stop();
    const earlierStragglers = runtime.stragglers.length > 0 && settlesWithin(runtime.stragglers, runtime.cleanupMs);
    await Promise.allSettled([
      this.active?.done,
      this.voiding,
      earlierStragglers,
      ...background.map(({ done }) => done),
    ]);
    await Promise.allSettled(runtime.lingering.map((work) => work.stop()));
    for (const extension of runtime.extensions.toReversed()) {
      try {
        await extension.close?.(runtime.session);
      } catch (error) {
        runtime.reportFailure(`Closing ${extension.name}`, error);
      }
    }
  }
}
