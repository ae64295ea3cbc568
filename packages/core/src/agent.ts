import { settleWrite } from './calls/write-records.ts';
import { checkOptions } from './check-options.ts';
import { compileTool } from './compiled-tool.ts';
import { compact } from './context/compaction.ts';
import { estimateMessages, estimatePrompt, estimateText, estimateTools, windowOf } from './context/estimate.ts';
import { frameOf, systemPrompt } from './context/prompt.ts';
import { SUMMARY_HEADING, writeSummary } from './context/summary.ts';
import { CANCELLED } from './endings.ts';
import { ConfigError, ReinsError } from './errors.ts';
import type { AgentEvent } from './events.ts';
import { toContentParts } from './input.ts';
import { copyJson, type Json, type Untyped } from './json.ts';
import { closeTurn, type Opening, playTurn } from './loop/lifecycle.ts';
import { type Input, textContent } from './messages.ts';
import type { AgentOptions, ResumeOptions, RunOptions } from './options.ts';
import type { CompactionResult, ContextBreakdown } from './ports/compaction.ts';
import type { Command } from './ports/extension.ts';
import type { LlmClient, ToolSpec } from './ports/llm-client.ts';
import type { PermissionMode } from './ports/permission-engine.ts';
import { resetConversation } from './reset.ts';
import type { Pending, RunResult } from './result.ts';
import { type RunStream, streamRun } from './run-stream.ts';
import { Runtime } from './runtime.ts';
import { type HistoryPage, type HistoryQuery, readHistory } from './session/history.ts';
import type { Tool } from './tool.ts';
import { collectTools } from './toolset.ts';
import { Turn } from './turn.ts';
import { type Usage, usageBeyond } from './usage.ts';
import { settlesWithin } from './waiting.ts';

export interface AgentCommand {
  name: string;
  description: string;
  usage?: string;
  /** Whether it is safe to run during a turn. */
  isReadOnly(args?: string): boolean;
  run(args?: string): Promise<string>;
}

const EXECUTION_ID = /^[\w-]{1,128}$/;

/** One session, which runs one turn at a time. */
export class Agent<Context = Untyped> {
  readonly #runtime: Runtime;
  #active: { turn: Turn; done: Promise<unknown> } | undefined;
  /** The latest `cancel()`, which a run that follows must wait for. */
  #voiding: Promise<unknown> | undefined;
  #closing: Promise<void> | undefined;

  constructor(options: AgentOptions<Context>) {
    checkOptions(options);
    this.#runtime = new Runtime(options);
  }

  get sessionId(): string {
    return this.#runtime.journal.sessionId;
  }

  get root(): string | undefined {
    return this.#runtime.options.root;
  }

  get llmClient(): LlmClient {
    return this.#runtime.llmClient;
  }

  get running(): boolean {
    return this.#active !== undefined;
  }

  get permissionMode(): PermissionMode | undefined {
    return this.#runtime.session.permissionMode;
  }

  /** The session's. For a stored session, it is known after the first run, `pending()`, `history()` or `load()`. */
  get usage(): Usage {
    return structuredClone(this.#runtime.journal.state.usage);
  }

  /** What the model is offered now. */
  get tools(): (ToolSpec & { sideEffect: boolean; needsApproval: boolean })[] {
    const { byName } = collectTools(this.#runtime);
    return Array.from(byName.values(), ({ spec, sideEffect, needsApproval }) => ({
      ...spec,
      sideEffect,
      needsApproval,
    }));
  }

  /** The extensions' and the host's. Of two with one name, the first stands. */
  get commands(): AgentCommand[] {
    const { extensions, options } = this.#runtime;
    return [...extensions.flatMap(({ commands = [] }) => commands), ...(options.commands ?? [])]
      .filter((command, index, all) => all.findIndex(({ name }) => name === command.name) === index)
      .map((command) => this.#bind(command));
  }

  /** Rejects only on misuse: a run that is already going on, a closed agent, or arguments that make no sense. */
  async run<Output = string>(
    input: Input,
    options: RunOptions<Output, Context> = {},
  ): Promise<RunResult<Output, Context>> {
    return this.#play({ input: toContentParts(input) }, options);
  }

  stream<Output = string>(input: Input, options: RunOptions<Output, Context> = {}): RunStream<Output, Context> {
    return streamRun(
      async (listener) => this.#play({ input: toContentParts(input) }, options, listener),
      () => this.#active?.turn.abort.abort(undefined),
    );
  }

  /** Carries on a suspended turn, or one that a crash cut short. After any other, it returns that turn's outcome. */
  async resume<Output = string>({
    decisions,
    ...options
  }: ResumeOptions<Output> = {}): Promise<RunResult<Output, Context>> {
    return this.#play({ decisions }, options);
  }

  /** The text enters before the next model call. Returns false, and does nothing, when no turn is running. */
  steer(text: string): boolean {
    const runtime = this.#runtime;
    if (!this.#active || this.#active.turn.isEnding) return false;
    runtime.inbox = [...runtime.inbox, { role: 'user', content: toContentParts(text) }];
    return true;
  }

  /** Stops the running turn and waits for its cleanup. Pending approvals are void for good. */
  async cancel(): Promise<void> {
    const active = this.#active;
    const { closed, journal } = this.#runtime;
    active?.turn.abort.abort(undefined);
    const voiding = Promise.allSettled([this.#voiding, active?.done]).then(async () => {
      // What was stopped may have been a compaction, or a resume that had not yet taken the turn up.
      if (!closed && (!active || journal.state.approvals.length)) await this.#voidOpenTurn();
    });
    this.#voiding = voiding.catch(() => {});
    await voiding;
  }

  /** Reads the stored session, and starts the extensions. Every other method does so when it needs to. */
  async load(): Promise<void> {
    this.#refuseIfClosed();
    await this.#runtime.load();
  }

  async pending(): Promise<Pending<Context>> {
    // A cancel that has no approval to void only waits for tools to clean up, and a reader need not wait with it.
    if (!this.#active || this.#runtime.journal.state.approvals.length) await this.#voiding;
    return this.#runtime.pending(await this.#runtime.journal.refresh());
  }

  /** Settles a write whose outcome is unknown, with what a person found out. `resume()` then carries its turn on. */
  async resolveWrite(callId: string, { applied, note }: { applied: boolean; note?: string }): Promise<void> {
    this.#refuseIfClosed();
    if (typeof applied !== 'boolean') throw new ConfigError('resolveWrite needs `applied` to be true or false.');
    const finding = `A person checked this write: it was ${applied ? 'applied' : 'not applied, and nothing happened'}.`;
    await settleWrite(this.#runtime, callId, {
      content: textContent(note ? `${finding} ${note}` : finding),
      isError: !applied,
    });
  }

  async history(query: HistoryQuery = {}): Promise<HistoryPage> {
    await (this.#runtime.closed ? this.#runtime.journal.refresh() : this.#runtime.load());
    return readHistory(this.#runtime.journal, query);
  }

  contextBreakdown(): ContextBreakdown {
    const runtime = this.#runtime;
    const { main } = runtime.journal.state;
    const frame = {
      system: systemPrompt(runtime, runtime.session, runtime.options.instructions),
      tools: collectTools(runtime).specs,
    };
    return {
      ...windowOf(runtime, runtime.llmClient),
      instructions: estimateText(frame.system),
      tools: estimateTools(frame.tools),
      messages: estimateMessages(main.messages),
      total: estimatePrompt(main, frame, runtime.llmClient),
    };
  }

  compact(options: { signal?: AbortSignal } = {}): Promise<CompactionResult> {
    return this.#maintain(options, (turn) => compact(turn, frameOf(turn), 'full', 'manual_cli'));
  }

  /** A summary of the whole conversation, which stays as it is, and the session's usage with the summary's own. */
  summarize(options: { signal?: AbortSignal } = {}): Promise<{ summary: string; usage: Usage }> {
    return this.#maintain(options, async (turn) => {
      const { messages } = turn.conversation;
      if (!messages.length) throw new ReinsError('nothing_to_summarize', 'The conversation is empty.');
      return { summary: await writeSummary(turn, messages), usage: this.usage };
    });
  }

  /** Replaces the conversation with a summary. Usage rises to the summary's, and never falls. */
  restore({ summary, usage }: { summary: string; usage?: Usage }): Promise<void> {
    return this.#maintain({}, () =>
      resetConversation(this.#runtime, `${SUMMARY_HEADING}\n${summary}`, usage && usageBeyond(usage, this.usage)),
    );
  }

  /** Forgets the conversation. Usage and unknown writes are kept. */
  clear(): Promise<void> {
    return this.#maintain({}, () => resetConversation(this.#runtime));
  }

  /** Takes effect at the next model call. The conversation is kept. */
  setLlmClient(client: LlmClient): void {
    checkOptions({ llmClient: client });
    const previousModel = this.llmClient.model;
    this.#runtime.llmClient = client;
    this.#runtime.emit({ type: 'model_changed', provider: client.provider, model: client.model, previousModel });
  }

  setPermissionMode(mode: PermissionMode): void {
    this.#runtime.setPermissionMode(mode);
  }

  /** Between turns. It replaces a tool of the same name. */
  addTool(tool: Tool<Untyped, Context>): void {
    compileTool(tool);
    this.removeTool(tool.name);
    this.#runtime.tools = [...this.#runtime.tools, tool];
  }

  /** Between turns. Returns whether the host had given a tool of that name. */
  removeTool(name: string): boolean {
    this.#refuseIfBusy();
    const { tools } = this.#runtime;
    this.#runtime.tools = tools.filter((tool) => tool.name !== name);
    return this.#runtime.tools.length < tools.length;
  }

  /**
   * For dry runs. From now on `execute` runs in place of every tool, whoever supplies it, and no `preview` or
   * `reconcile` is called. Schemas, flags and the gate stay as they are. It cannot be undone.
   */
  substituteTools(execute: Tool<Untyped, Context>['execute']): void {
    this.#refuseIfBusy();
    if (typeof execute !== 'function') throw new ConfigError('substituteTools needs a function.');
    this.#runtime.substitute = execute;
  }

  /** Cancels what is running and closes the extensions. A suspended session stays suspended, and its store open. */
  close(): Promise<void> {
    this.#closing ??= this.#shutDown();
    return this.#closing;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #play<Output>(opening: Opening, options: RunOptions<Output, unknown>, listener?: (event: AgentEvent) => void) {
    if (options.executionId !== undefined && !EXECUTION_ID.test(options.executionId)) {
      throw new ConfigError('executionId must be 1 to 128 letters, digits, hyphens or underscores.');
    }
    return this.#occupy({ ...options, context: copyJson(options.context as Json) }, (turn) => {
      turn.listener = listener;
      return playTurn(turn, opening) as Promise<RunResult<Output, Context>>;
    });
  }

  async #maintain<T>(options: { signal?: AbortSignal }, work: (turn: Turn) => Promise<T>): Promise<T> {
    return this.#occupy(options, (turn) => {
      turn.isEnding = true;
      return this.#runtime.journal.holding(async () => {
        await this.#runtime.load();
        turn.context = turn.conversation.turn?.context;
        return work(turn);
      });
    });
  }

  #occupy<T>(options: RunOptions<unknown, Json>, work: (turn: Turn) => Promise<T>): Promise<T> {
    this.#refuseIfBusy();
    const runtime = this.#runtime;
    const turn = new Turn(runtime, options);
    runtime.announce = (event) => turn.emit(event);
    const done = Promise.resolve(this.#voiding)
      .then(() => work(turn))
      .finally(() => {
        turn.abort.unlink();
        this.#active = runtime.announce = undefined;
      });
    this.#active = { turn, done };
    return done;
  }

  async #voidOpenTurn(): Promise<void> {
    const runtime = this.#runtime;
    const { journal } = runtime;
    const isHeldElsewhere = await journal.refresh();
    const isOpen = () => journal.index().status !== 'idle';
    if (!isOpen() || (isHeldElsewhere && !journal.state.approvals.length)) return;
    const turn = new Turn(runtime);
    await journal.holding(async () => isOpen() && closeTurn(turn, CANCELLED)).finally(turn.abort.unlink);
  }

  async #shutDown(): Promise<void> {
    const runtime = this.#runtime;
    runtime.closed = true;
    this.#active?.turn.abort.abort(undefined);
    const background = runtime.lingering.filter(({ kind }) => kind === 'background');
    for (const child of background) child.stop();
    const earlierStragglers = runtime.stragglers.length > 0 && settlesWithin(runtime.stragglers, runtime.cleanupMs);
    await Promise.allSettled([
      this.#active?.done,
      this.#voiding,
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

  #bind(command: Command): AgentCommand {
    const { name, description = '', usage, readOnly } = command;
    return {
      name,
      description,
      usage,
      isReadOnly: (args = '') => (typeof readOnly === 'function' ? readOnly(args) : readOnly === true),
      run: async (args = '') => {
        await this.load();
        return String((await command.run(args, this.#runtime.session)) ?? '');
      },
    };
  }

  #refuseIfBusy(): void {
    this.#refuseIfClosed();
    if (this.#active)
      throw new ReinsError(
        'agent_busy',
        'This agent is already running a turn. Wait for it, or steer() or cancel() it.',
      );
  }

  #refuseIfClosed(): void {
    if (this.#runtime.closed) throw new ReinsError('agent_closed', 'This agent is closed.');
  }
}
