import { RepeatGuard } from './calls/repeat-guard.ts';
import type { AgentEvent, EventBody } from './events.ts';
import { newId } from './ids.ts';
import type { Awaitable, Json } from './json.ts';
import { toMetadata } from './metadata.ts';
import type { RunOptions } from './options.ts';
import type { TurnInfo } from './ports/extension.ts';
import type { LlmClient } from './ports/llm-client.ts';
import type { CallScope } from './ports/permission-engine.ts';
import type { CallRecord } from './result.ts';
import type { Runtime } from './runtime.ts';
import { type CompiledSchema, compileSchema } from './schema.ts';
import type { Conversation, EntryBody } from './session/entries.ts';
import { conversationOf } from './session/scopes.ts';
import { SessionHandle } from './session-handle.ts';
import type { SpawnOptions } from './tool.ts';
import type { Toolset } from './toolset.ts';
import { NO_USAGE } from './usage.ts';
import { type LinkedAbort, linkAbort, untilAborted, withinGrace } from './waiting.ts';

export interface ChildRole {
  spec: SpawnOptions;
  scope: string;
  callId: string;
  /** A background child has none. */
  parent?: Turn;
  canSuspend: boolean;
  /** The marks of the conversation that wrote its task. */
  untrusted: readonly string[];
}

const PRIVATE_TO_A_CHILD = ['turn_begin', 'turn_end', 'text_delta', 'thinking_delta'];

/** One run of one conversation: its signal, its listeners, its counts, and caches that end with it. */
export class Turn {
  readonly runtime: Runtime;
  readonly options: RunOptions<unknown, Json>;
  readonly child: ChildRole | undefined;
  readonly executionId: string;
  readonly abort: LinkedAbort;
  readonly signal: AbortSignal;
  readonly outputSchema: CompiledSchema | undefined;
  readonly repeats = new RepeatGuard();
  readonly denials: CallRecord[] = [];
  /** The conversation that it plays. A resumed run knows this only once it has read the journal. */
  scope: string | undefined;
  session: SessionHandle;
  context: Json | undefined;
  request = '';
  usage = NO_USAGE;
  modelCalls = 0;
  toolCalls = 0;
  /** The text of the latest reply, and whether the journal still lacks it. */
  text = '';
  hasUnsavedText = false;
  /** The answer, parsed, where a schema was given. */
  parsed: unknown;
  /** Whether the journal has this run's start, and so must get its end. */
  isOnRecord = false;
  isEnding = false;
  thresholdCancelled = false;
  toolset: Toolset | undefined;
  listener: ((event: AgentEvent) => void) | undefined;
  #observer: RunOptions['observe'];
  #derived: { from: LlmClient; client: LlmClient } | undefined;

  constructor(runtime: Runtime, options: RunOptions<unknown, Json> = {}, child?: ChildRole) {
    this.runtime = runtime;
    this.options = options;
    this.child = child;
    this.scope = child?.scope;
    this.executionId = options.executionId ?? newId('run');
    this.context = options.context;
    this.outputSchema = options.output && compileSchema(options.output, 'The output option');
    this.session = child ? new SessionHandle(runtime, child.scope) : runtime.session;
    this.#observer = options.observe;
    this.abort = linkAbort(options.signal, child?.parent ? undefined : runtime.limits.timeoutMs);
    this.signal = this.abort.signal;
  }

  get conversation(): Conversation {
    return conversationOf(this.runtime.journal.state, this.scope);
  }

  /** The turn that this one and its parents are all part of. */
  get turnId(): string {
    return this.child?.parent?.turnId ?? this.conversation.turn?.id ?? this.executionId;
  }

  /** What the person asked for, which a sub-agent's task is not. */
  get topRequest(): string {
    return this.child?.parent?.topRequest ?? this.request;
  }

  get hasUnknownWrite(): boolean {
    return this.runtime.journal.state.writes.some((write) => write.unknown && write.turnId === this.turnId);
  }

  get isBackground(): boolean {
    return this.child ? (this.child.parent?.isBackground ?? true) : false;
  }

  get canSuspend(): boolean {
    return this.child?.canSuspend ?? true;
  }

  get client(): LlmClient {
    const from = this.child?.parent?.client ?? this.runtime.llmClient;
    const { model, temperature } = this.child?.spec ?? {};
    if (model === undefined && temperature === undefined) return from;
    if (this.#derived?.from !== from) {
      const settings = { ...(model !== undefined && { model }), ...(temperature !== undefined && { temperature }) };
      this.#derived = { from, client: from.derive?.(settings) ?? from };
    }
    return this.#derived.client;
  }

  get info(): TurnInfo {
    return { executionId: this.executionId, context: this.context, signal: this.signal, request: this.request };
  }

  scopeOf(callId: string): CallScope {
    const { context } = this;
    const { journal, options } = this.runtime;
    return { context, root: options.root, sessionId: journal.sessionId, executionId: this.executionId, callId };
  }

  /** Every wait for a host's code goes through here, so that none can outlast a cancel. */
  wait<T>(work: Awaitable<T>): Awaitable<T> {
    return untilAborted(work, this.signal);
  }

  /** For a host's code that should finish even after a cancel. It gets as long as a tool does to stop. */
  waitWithGrace<T>(work: Awaitable<T>): Awaitable<T> {
    if (typeof (work as Promise<T> | undefined)?.then !== 'function') return work;
    return withinGrace(Promise.resolve(work), this.signal, this.runtime.cleanupMs, () => {
      throw this.signal.reason;
    });
  }

  /** An entry belongs to this turn's conversation, unless it has a `scope` of its own, even an undefined one. */
  commit(...entries: EntryBody[]): Promise<void> {
    const { scope } = this;
    return this.runtime.journal.commit(...(scope ? entries.map((entry) => ({ scope, ...entry })) : entries));
  }

  /** This turn and the turns that it counts toward. */
  *lineage(): Generator<Turn> {
    for (let turn: Turn | undefined = this; turn; turn = turn.child?.parent) yield turn;
  }

  get isWatched(): boolean {
    const { options, extensions } = this.runtime;
    return Boolean(this.listener || options.transport?.emit) || extensions.some((extension) => extension.onEvent);
  }

  emit(body: EventBody): void {
    const isUnheard = this.child ? PRIVATE_TO_A_CHILD.includes(body.type) : !this.#observer && !this.isWatched;
    if (isUnheard) return;
    const event = Object.assign(body, { executionId: this.executionId, time: performance.now() }) as AgentEvent;
    if (this.child && !body.type.startsWith('subagent_')) event.parentCallId = this.child.callId;
    this.#deliver(event);
  }

  #deliver(event: AgentEvent): void {
    if (this.child?.parent) {
      this.child.parent.#deliver(event);
      return;
    }
    this.runtime.deliver(event, !this.child);
    this.listener?.(event);
    const observe = this.#observer;
    const metadata = observe && toMetadata(event);
    if (!metadata) return;
    this.runtime.shielded(
      'The observer',
      () => observe(metadata),
      () => {
        this.#observer = undefined;
      },
    );
  }
}
