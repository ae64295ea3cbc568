import { ConfigError, errorMessage } from './errors.ts';
import type { AgentEvent, EventBody } from './events.ts';
import { newId } from './ids.ts';
import { adoptMessages } from './input.ts';
import type { Message, UserMessage } from './messages.ts';
import type { AgentOptions, Limits } from './options.ts';
import type { Extension } from './ports/extension.ts';
import type { LlmClient } from './ports/llm-client.ts';
import { type Logger, silentLogger } from './ports/logger.ts';
import type { PermissionMode } from './ports/permission-engine.ts';
import { pendingOf } from './ports/session-store.ts';
import type { Pending } from './result.ts';
import { Journal } from './session/journal.ts';
import { inMemorySessionStore } from './session/memory-store.ts';
import { SessionHandle } from './session-handle.ts';
import type { Tool } from './tool.ts';

/** Work that outlives a turn: a tool that ignored its signal, or a background child. */
export interface Lingering {
  kind: 'straggler' | 'background';
  /** A background child's. */
  scope?: string;
  done: Promise<unknown>;
  /** Resolves once it no longer holds the session. */
  stop(): unknown;
}

const NONE: readonly never[] = [];

/** What an agent keeps between turns. Lists are replaced, not changed, so that an idle agent shares the empty one. */
export class Runtime {
  readonly options: AgentOptions;
  readonly journal: Journal;
  readonly session: SessionHandle = new SessionHandle(this);
  llmClient: LlmClient;
  tools: readonly Tool[];
  /** Steering and extensions' notes, waiting for the next request. */
  inbox: readonly UserMessage[] = NONE;
  lingering: readonly Lingering[] = NONE;
  /** The writes that a turn is running or recovering right now, each with the moment when that turn lets it go. */
  writing: readonly { callId: string; released: Promise<void> }[] = NONE;
  /** A window that a provider stated in an error. */
  statedWindow: { origin: string; tokens: number } | undefined;
  summaryFailures = 0;
  /** Runs in place of every tool. */
  substitute: Tool['execute'] | undefined;
  /** The running turn's way to announce an event. */
  announce: ((event: EventBody) => void) | undefined;
  closed = false;
  #seed: readonly Message[];
  #started: Promise<void> | undefined;

  constructor(options: AgentOptions) {
    this.options = { ...options };
    this.llmClient = options.llmClient;
    this.tools = options.tools ?? NONE;
    this.journal = new Journal(options.sessionStore ?? inMemorySessionStore(), options.sessionId ?? newId('session'));
    this.#seed = options.initialMessages ? adoptMessages(options.initialMessages) : NONE;
  }

  get extensions(): readonly Extension[] {
    return this.options.extensions ?? NONE;
  }

  get limits(): Limits {
    return this.options.limits ?? {};
  }

  get cleanupMs(): number {
    return this.options.limits?.cleanupMs ?? 5000;
  }

  get logger(): Logger {
    return this.options.logger ?? silentLogger;
  }

  get stragglers(): Promise<unknown>[] {
    return this.lingering.filter(({ kind }) => kind === 'straggler').map(({ done }) => done);
  }

  /** Brings the journal up to date, and the first time, starts the extensions. */
  async load(): Promise<void> {
    await this.journal.refresh();
    this.#started ??= this.#start().catch((error) => {
      this.#started = undefined;
      throw error;
    });
    await this.#started;
  }

  async #start(): Promise<void> {
    const { journal } = this;
    if (this.#seed.length && journal.seq === 0) {
      const entries = this.#seed.map((message) => ({ type: 'message' as const, message }));
      await journal.holding(async () => journal.seq === 0 && journal.commit(...entries));
    }
    this.#seed = NONE;
    for (const extension of this.extensions) await extension.start?.(this.session);
  }

  pending(heldElsewhere = false): Pending {
    const index = this.journal.index();
    const startedWrites = index.startedWrites.filter(({ callId }) => !this.isWriting(callId));
    const { approvals, writes } = pendingOf({ ...index, startedWrites, held: heldElsewhere });
    return approvals.length + writes.length ? structuredClone({ approvals, writes }) : { approvals, writes };
  }

  isWriting(callId: string): boolean {
    return this.writing.some((write) => write.callId === callId);
  }

  keepTrackOf(work: Lingering): void {
    this.lingering = [...this.lingering, work];
    const forget = () => {
      this.lingering = this.lingering.filter((other) => other !== work);
    };
    work.done.then(forget, forget);
  }

  setPermissionMode(mode: PermissionMode): void {
    const engine = this.options.permissionEngine;
    if (!engine?.setMode)
      throw new ConfigError('Modes need a permissionEngine that has them, and this agent has none.');
    const previousMode = engine.mode;
    engine.setMode(mode);
    if (mode !== previousMode) this.emit({ type: 'mode_changed', mode, previousMode });
  }

  /** For events that can happen in a turn or between two. */
  emit(body: EventBody): void {
    if (this.announce) this.announce(body);
    else this.deliver({ ...body, executionId: '', time: performance.now() });
  }

  deliver(event: AgentEvent, toTransport = true): void {
    const { transport } = this.options;
    if (toTransport && transport?.emit) this.shielded('The transport', () => transport.emit?.(event));
    for (const extension of this.extensions) {
      if (extension.onEvent) this.shielded(extension.name, () => extension.onEvent?.(event, this.session));
    }
  }

  /** Runs a listener whose failure, now or later, must not reach the loop. */
  shielded(who: string, listen: () => unknown, onFailure?: () => void): void {
    try {
      const outcome = listen();
      if (outcome instanceof Promise) outcome.catch((error) => this.reportFailure(who, error, onFailure));
    } catch (error) {
      this.reportFailure(who, error, onFailure);
    }
  }

  reportFailure(who: string, error: unknown, onFailure?: () => void): void {
    onFailure?.();
    this.#log('warn', `${who} failed, and the agent went on`, errorMessage(error));
  }

  /** For code that was handed a call or a request. Its message may quote them, so only a debug log gets that. */
  reportPrivateFailure(who: string, error: unknown): void {
    this.reportFailure(who, error instanceof Error ? error.name : typeof error);
    this.#log('debug', `${who} failed`, errorMessage(error));
  }

  #log(level: 'warn' | 'debug', message: string, error: string): void {
    try {
      this.logger[level](message, { error });
    } catch {
      // Nowhere is left to report it.
    }
  }
}
