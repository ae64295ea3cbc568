import { type AgentCommand, commandsOf } from './agent-commands.ts';
import type { AuditRecord } from './audit.ts';
import { settleWrite, type WriteFinding } from './calls/settle.ts';
import { checkLlmClient, checkOptions, checkRunOptions } from './check-options.ts';
import { compileTool } from './compiled-tool.ts';
import { compact } from './context/compaction.ts';
import { estimateMessages, estimatePrompt, estimateText, estimateTools, windowOf } from './context/estimate.ts';
import { frameOf, systemPrompt } from './context/prompt.ts';
import { SUMMARY_HEADING, writeSummary } from './context/summary.ts';
import { ConfigError, ReinsError } from './errors.ts';
import { filterInput, hasFilters } from './filters.ts';
import { checkEdit, type EditCheck } from './gate/check-edit.ts';
import { toContentParts } from './input.ts';
import { copyJson, isRecord, type Json, type JsonObject, type Untyped } from './json.ts';
import { spawnBackground, spawnChild } from './loop/spawn.ts';
import type { Input } from './messages.ts';
import { setPermissionMode } from './mode.ts';
import type { AgentOptions, CallOptions, ResumeOptions, RunOptions } from './options.ts';
import type { CompactionResult, ContextBreakdown } from './ports/compaction.ts';
import type { LlmClient, ToolSpec } from './ports/llm-client.ts';
import type { PermissionMode } from './ports/permission-engine.ts';
import type { SessionInfo, SessionLease } from './ports/session-store.ts';
import { resetConversation } from './reset.ts';
import type { RunResult, SessionPending } from './result.ts';
import { type RunStream, streamRun } from './run-stream.ts';
import { Runner } from './runner.ts';
import { Runtime, type Spawner } from './runtime.ts';
import { union } from './session/fold.ts';
import { type HistoryPage, type HistoryQuery, readPage } from './session/history.ts';
import { readAudit } from './session/reading.ts';
import type { Tool } from './tool.ts';
import { collectTools } from './toolset.ts';
import { type Usage, usageBeyond } from './usage.ts';

const SPAWNER: Spawner = { spawnChild, spawnBackground };

/**
 * One session with a model and its tools. It runs one turn at a time, and every call passes its gate.
 *
 * @example
 * await using agent = new Agent({ llmClient, tools: [getOrder, refund], extensions: [policy] });
 * const result = await agent.run('Refund order 7', { context: { user: 'ana' } });
 * console.log(result.status, result.output);
 */
export class Agent<Context = Untyped> {
  readonly #runtime: Runtime;
  readonly #runner: Runner;

  /** Checks the options, and throws a `ConfigError` if one cannot be used. It does no input or output. */
  constructor(options: AgentOptions<Context>) {
    this.#runtime = new Runtime(checkOptions(options), SPAWNER);
    this.#runner = new Runner(this.#runtime);
  }

  /** The session's id. */
  get sessionId(): string {
    return this.#runtime.journal.sessionId;
  }

  /** The folder that the agent works in. */
  get root(): string | undefined {
    return this.#runtime.options.root;
  }

  /** The current model. */
  get llmClient(): LlmClient {
    return this.#runtime.llmClient;
  }

  /** Whether a run, or other work on the conversation, is under way. */
  get running(): boolean {
    return this.#runner.active !== undefined;
  }

  /** The permission engine's mode, if it has one. */
  get permissionMode(): PermissionMode | undefined {
    return this.#runtime.session.permissionMode;
  }

  /** The tokens and money that the session has used. For a stored session, `load()` or run it first. */
  get usage(): Usage {
    return structuredClone(this.#runtime.journal.state.usage);
  }

  /** The names of the untrusted tools whose results the conversation has seen. Only `clear()` empties it. */
  get untrusted(): readonly string[] {
    return this.#runtime.session.untrusted;
  }

  /** Whether any extension filters text. */
  get filtersText(): boolean {
    return hasFilters(this.#runtime);
  }

  /** The tools that can be called now. `rules` names the extensions' binding rules for a tool, where it has any. */
  get tools(): (ToolSpec & { sideEffect: boolean; needsApproval: boolean; rules?: string[] })[] {
    const { extensions } = this.#runtime;
    return Array.from(collectTools(this.#runtime).byName.values(), ({ spec, sideEffect, needsApproval }) => {
      const all = extensions.flatMap((extension) => extension.rulesFor?.(spec.name) ?? []);
      const rules = all.flatMap(({ name, shadow }) => (shadow ? [] : name));
      return { ...spec, sideEffect, needsApproval, ...(rules.length > 0 && { rules }) };
    });
  }

  /** The slash commands of the extensions and the host. Of two with one name, the first stands. */
  get commands(): AgentCommand[] {
    return commandsOf(this.#runtime, () => this.load());
  }

  /**
   * Starts a turn with this input, and resolves when it ends or waits for a person. A failure is a result too.
   * It rejects only on misuse: a run that is already under way, a closed agent, or arguments that make no sense.
   */
  async run<Output = string>(
    input: Input,
    options: RunOptions<Output, Context> = {},
  ): Promise<RunResult<Output, Context>> {
    return this.#runner.play({ input: toContentParts(input) }, checkRunOptions('run', options));
  }

  /** Starts a turn as `run` does, and gives its events as they happen. */
  stream<Output = string>(input: Input, options: RunOptions<Output, Context> = {}): RunStream<Output, Context> {
    return streamRun(
      async (listener) =>
        this.#runner.play({ input: toContentParts(input) }, checkRunOptions('run', options), listener),
      () => this.#runner.abort(),
    );
  }

  /** Carries on a turn that waits for a person, or that a crash cut short. After any other, it returns its outcome. */
  async resume<Output = string>(options: ResumeOptions<Output> = {}): Promise<RunResult<Output, Context>> {
    const { decisions, answers, ...rest } = checkRunOptions('resume', options);
    return this.#runner.play({ decisions, answers }, rest);
  }

  /**
   * Makes a call through the gate and the journal, with no model. The result's `output` is the tool's, and its status
   * is `completed` only if the call succeeded. If it waits for approval, `resume()` carries it on.
   */
  async callTool(
    name: string,
    args: object = {},
    options: CallOptions<Context> = {},
  ): Promise<RunResult<string, Context>> {
    if (typeof name !== 'string' || !isRecord(args))
      throw new ConfigError("callTool needs a tool's name, and an object as its arguments.");
    const hostCall = { name, arguments: copyJson(args as JsonObject) };
    return this.#runner.play({ hostCall }, checkRunOptions('callTool', options));
  }

  /** Makes the call that undoes an earlier write, as `callTool` would. The write's tool must have an `undo`. */
  async undo(callId: string, options: CallOptions<Context> = {}): Promise<RunResult<string, Context>> {
    if (typeof callId !== 'string') throw new ConfigError('undo needs the id of a write. See audit().');
    return this.#runner.play({ hostCall: { undoOf: callId } }, checkRunOptions('undo', options));
  }

  /** Adds text before the next model call. It returns false, and does nothing, when no turn is running. */
  steer(text: string): boolean {
    const runtime = this.#runtime;
    const { active } = this.#runner;
    if (!active || active.turn.isEnding || active.turn.scope) return false;
    runtime.inbox = [...runtime.inbox, { message: { role: 'user', content: toContentParts(text) } }];
    return true;
  }

  /** Stops the running turn and waits for its cleanup. Approvals and questions that wait are void for good. */
  cancel(): Promise<void> {
    return this.#runner.cancel();
  }

  /** Reads the stored session, and starts the extensions. Every other method does so when it needs to. */
  async load(): Promise<void> {
    this.#runner.refuseIfClosed();
    await this.#runtime.load();
  }

  /**
   * Makes the agent work under a lease that the host holds and will release, for a host that must own the session for
   * longer than one run. Pass `known` if you have read the session's `info` under that lease, to save a read.
   */
  async useLease(lease: SessionLease, known?: { info: SessionInfo | undefined }): Promise<void> {
    this.#runner.refuseIfBusy();
    if (lease.sessionId !== this.sessionId) throw new ConfigError('The lease is for another session than this agent.');
    await this.#runtime.journal.borrow(lease, known);
  }

  /** Says whether the session, as last read, has a run with this `executionId` on record. */
  hasExecution(executionId: string): boolean {
    return this.#runtime.journal.state.executions.includes(executionId);
  }

  /** Lists what waits for a person: approvals, questions, and writes whose outcome is unknown. */
  async pending(): Promise<SessionPending<Context>> {
    const { active, voiding } = this.#runner;
    // A cancel that has no approval to void only waits for tools to clean up, and a reader need not wait with it.
    if (!active || this.#runtime.journal.state.waits.length) await voiding;
    return this.#runtime.pending(await this.#runtime.journal.refresh());
  }

  /** Says what the gate would make of a waiting call with other arguments, for its requester or for `context`. */
  async checkEdit(callId: string, args: JsonObject, { context }: { context?: Context } = {}): Promise<EditCheck> {
    await this.load();
    return checkEdit(this.#runtime, callId, args, context as Json | undefined);
  }

  /** Settles a write whose outcome is unknown, with what a person found out. `resume()` then carries its turn on. */
  async resolveWrite(callId: string, finding: WriteFinding): Promise<void> {
    this.#runner.refuseIfClosed();
    if (typeof finding?.applied !== 'boolean')
      throw new ConfigError('resolveWrite needs `applied` to be true or false.');
    await settleWrite(this.#runtime, callId, finding);
  }

  /** Passes a person's text through the extensions' filters, for a host that stores input before it runs it. */
  filterText(text: string): Promise<string> {
    return filterInput(this.#runtime, text);
  }

  /** Reads a page of the transcript since the last `clear()`, oldest first. */
  async history(query: HistoryQuery = {}): Promise<HistoryPage> {
    const { journal, closed } = this.#runtime;
    await (closed ? journal.refresh() : this.#runtime.load());
    return readPage(journal.store, journal.sessionId, query, journal.state.clearedSeq);
  }

  /** Lists the session's writes, oldest first, refused ones included. Neither a compaction nor `clear()` removes any. */
  async audit(): Promise<AuditRecord[]> {
    const { journal } = this.#runtime;
    await journal.refresh();
    const { byName } = collectTools(this.#runtime);
    return readAudit(journal.store, journal.sessionId, { isWrite: (name) => byName.get(name)?.sideEffect });
  }

  /** Estimates the size of the next request, part by part. */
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

  /** Replaces the older part of the conversation with a summary. */
  compact(options: { signal?: AbortSignal } = {}): Promise<CompactionResult> {
    return this.#runner.maintain(options, (turn) => compact(turn, frameOf(turn), 'full', 'manual_cli'));
  }

  /** Has the model summarize the whole conversation, which stays as it is. The result is what `restore()` takes. */
  summarize(
    options: { signal?: AbortSignal } = {},
  ): Promise<{ summary: string; usage: Usage; untrusted?: readonly string[] }> {
    return this.#runner.maintain(options, async (turn) => {
      const { messages } = turn.conversation;
      if (!messages.length) throw new ReinsError('nothing_to_summarize', 'The conversation is empty.');
      const summary = await writeSummary(turn, messages);
      const { usage, untrusted } = this;
      return untrusted.length ? { summary, usage, untrusted } : { summary, usage };
    });
  }

  /** Replaces the conversation with a summary. Usage rises to the summary's, and never falls. */
  restore(saved: { summary: string; usage?: Usage; untrusted?: readonly string[] }): Promise<void> {
    return this.#runner.maintain({}, async (turn) =>
      resetConversation(turn, {
        lead: `${SUMMARY_HEADING}\n${await turn.wait(filterInput(this.#runtime, saved.summary))}`,
        usage: saved.usage && usageBeyond(saved.usage, this.usage),
        untrusted: union(this.untrusted, saved.untrusted),
      }),
    );
  }

  /** Forgets the conversation. Usage, the audit and unknown writes are kept. */
  clear(): Promise<void> {
    return this.#runner.maintain({}, resetConversation);
  }

  /** Changes the model, from the next model call on. The conversation is kept. */
  setLlmClient(client: LlmClient): void {
    checkLlmClient(client, this.#runtime.limits);
    const previousModel = this.llmClient.model;
    this.#runtime.llmClient = client;
    this.#runtime.emit({ type: 'model_changed', provider: client.provider, model: client.model, previousModel });
  }

  /** Changes the permission engine's mode. When the session is opened again, it keeps this mode if that is stricter. */
  setPermissionMode(mode: PermissionMode): void {
    setPermissionMode(this.#runtime, mode);
  }

  /** Adds a tool between turns. It replaces a tool of the same name. */
  addTool(tool: Tool<Untyped, Context>): void {
    compileTool(tool);
    this.removeTool(tool.name);
    this.#runtime.tools = [...this.#runtime.tools, tool];
  }

  /** Removes one of the host's tools between turns, and returns whether there was one of that name. */
  removeTool(name: string): boolean {
    this.#runner.refuseIfBusy();
    const { tools } = this.#runtime;
    this.#runtime.tools = tools.filter((tool) => tool.name !== name);
    return this.#runtime.tools.length < tools.length;
  }

  /**
   * Makes this agent a dry run, for good. From now on `execute` runs in place of every tool, and no `preview`,
   * `reconcile` or `undo` is called. Schemas, flags and the gate stay as they are, so give a policy a scratch store.
   */
  substituteTools(execute: Tool<Untyped, Context>['execute']): void {
    this.#runner.refuseIfBusy();
    if (typeof execute !== 'function') throw new ConfigError('substituteTools needs a function.');
    this.#runtime.substitute = execute;
  }

  /** Cancels what is running and closes the extensions. A suspended session stays suspended, and its store open. */
  close(): Promise<void> {
    return this.#runner.close();
  }

  /** Closes the agent at the end of an `await using` block. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
