import type { Activity } from './audit.ts';
import { errorMessage } from './errors.ts';
import type { AgentEvent, EventBody } from './events.ts';
import { filterContent } from './filters.ts';
import { newId } from './ids.ts';
import type { InboxItem } from './inbox.ts';
import { adoptMessages } from './input.ts';
import { copyJson, type Json } from './json.ts';
import type { Message } from './messages.ts';
import { restoreMode } from './mode.ts';
import type { AgentOptions, Limits } from './options.ts';
import type { BackgroundOptions, Extension } from './ports/extension.ts';
import type { LlmClient } from './ports/llm-client.ts';
import { type Logger, silentLogger } from './ports/logger.ts';
import { pendingOf } from './ports/session-store.ts';
import type { RunResult, SessionPending } from './result.ts';
import { Journal } from './session/journal.ts';
import { inMemorySessionStore } from './session/memory-store.ts';
import { SessionHandle } from './session-handle.ts';
import type { Tool } from './tool.ts';
import type { ChildRole } from './turn.ts';

/** Work that outlives a turn: a tool that ignored its signal, a background child, or a record made between turns. */
export interface Lingering {
  kind: 'straggler' | 'background' | 'record';
  /** A background child's. */
  scope?: string;
  done: Promise<unknown>;
  /** Resolves once it no longer holds the session. */
  stop(): unknown;
}

/** Starts sub-agents. They run the loop, which nothing that the loop uses may import, so the agent hands this down. */
export interface Spawner {
  spawnChild(runtime: Runtime, role: ChildRole, signal: AbortSignal, context: Json | undefined): Promise<RunResult>;
  spawnBackground(runtime: Runtime, options: BackgroundOptions, parentScope: string | undefined): Promise<RunResult>;
}

const NONE: readonly never[] = [];

/** What an agent keeps between turns. Lists are replaced, not changed, so that an idle agent shares the empty one. */
export class Runtime {
  readonly options: AgentOptions;
  readonly journal: Journal;
  readonly spawner: Spawner;
  readonly session: SessionHandle = new SessionHandle(this);
  llmClient: LlmClient;
  tools: readonly Tool[];
  /** Steering and extensions' notes, waiting for the next request. */
  inbox: readonly InboxItem[] = NONE;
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
  /** Whether the mode was set on this agent, and so outranks the one in the journal. */
  hasChosenMode = false;
  closed = false;
  #seed: readonly Message[];
  #started: Promise<void> | undefined;

  constructor(options: AgentOptions, spawner: Spawner) {
    this.spawner = spawner;
    this.options = { ...options };
    this.llmClient = options.llmClient;
    this.tools = options.tools ?? NONE;
    this.journal = new Journal(
      options.sessionStore ?? inMemorySessionStore(),
      options.sessionId ?? newId('session'),
      this,
    );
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
      const messages = await Promise.all(this.#seed.map((message) => this.#filtered(message)));
      const entries = messages.map((message) => ({ type: 'message' as const, message }));
      await journal.holding(async () => journal.seq === 0 && journal.commit(...entries));
    }
    this.#seed = NONE;
    restoreMode(this);
    for (const extension of this.extensions) await extension.start?.(this.session);
  }

  async #filtered(message: Message): Promise<Message> {
    if (message.role === 'assistant') return message;
    const origin =
      message.role === 'tool' ? ({ source: 'result', name: message.name } as const) : ({ source: 'input' } as const);
    return { ...message, content: await filterContent(this, message.content, origin) };
  }

  pending(heldElsewhere = false): SessionPending {
    const { state } = this.journal;
    const index = state.waits.length + state.writes.length ? copyJson(this.journal.index()) : this.journal.index();
    const startedWrites = index.startedWrites.filter(({ callId }) => !this.isWriting(callId));
    return pendingOf({ ...index, startedWrites, held: heldElsewhere });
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

  get wantsActivity(): boolean {
    return this.extensions.some((extension) => extension.onActivity);
  }

  onActivity(activity: Activity[], range: { after: number; seq: number }): void {
    for (const extension of this.extensions) {
      if (extension.onActivity)
        this.shielded(extension.name, () => extension.onActivity?.(activity, range, this.session));
    }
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
