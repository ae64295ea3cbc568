import { errorMessage, ReinsError } from '../errors.ts';
import { parseArguments } from '../gate/arguments.ts';
import { newId } from '../ids.ts';
import type { AssistantMessage, AssistantPart } from '../messages.ts';
import type { ModelCallInfo } from '../ports/extension.ts';
import type { FinishReason, LlmClient, LlmReply, LlmRequest, ReplyPart } from '../ports/llm-client.ts';
import type { EntryBody } from '../session/entries.ts';
import { repairName } from '../toolset.ts';
import type { Turn } from '../turn.ts';
import type { ReportedUsage } from '../usage.ts';
import { outgoingMessages } from './outgoing.ts';

export interface Prompt extends Pick<ModelCallInfo, 'purpose' | 'system' | 'tools' | 'messages' | 'estimatedTokens'> {
  reminder?: string;
}

export interface Reply {
  message: AssistantMessage;
  finish: FinishReason;
  usage: ReportedUsage | undefined;
  /** What it cost, for the caller to journal with whatever it makes of the reply. */
  charges: EntryBody[];
}

/** One request to the model, with its budget, its events and its cost. */
export async function callModel(turn: Turn, prompt: Prompt): Promise<Reply> {
  const { client } = turn;
  const { model, provider } = client;
  const { purpose, estimatedTokens } = prompt;
  checkBudget(turn);
  for (const extension of turn.runtime.extensions) {
    if (extension.beforeModelCall)
      await turn.wait(extension.beforeModelCall({ ...turn.info, ...prompt, model }, turn.session));
  }
  turn.signal.throwIfAborted();
  for (const counted of turn.lineage()) counted.modelCalls++;
  turn.emit({ type: 'model_call_started', provider, model, purpose, estimatedTokens });

  const stream = new ReplyStream(turn, prompt, client);
  try {
    const { content, finish, usage: reported } = await turn.wait(client.generate(stream.request));
    const usage = isCounted(reported) ? reported : undefined;
    const message: AssistantMessage = {
      role: 'assistant',
      content: content.flatMap((part) => adoptPart(turn, part)),
      origin: client.origin,
    };
    const { durationMs, firstTokenMs } = stream;
    turn.emit({ type: 'model_call_completed', model, purpose, message, finish, usage, durationMs, firstTokenMs });
    return { message, finish, usage, charges: [...stream.charges, turn.charge(model, usage)] };
  } catch (error) {
    const code = turn.signal.aborted ? 'cancelled' : error instanceof ReinsError ? error.code : 'internal_error';
    turn.emit({ type: 'model_call_failed', model, code, message: errorMessage(error), durationMs: stream.durationMs });
    if (turn.signal.aborted || stream.hasBegun) stream.chargeEstimate();
    if (stream.charges.length) await turn.commit(...stream.charges);
    throw error;
  } finally {
    stream.isOpen = false;
  }
}

function checkBudget({ runtime }: Turn): void {
  const { maxSessionTokens } = runtime.limits;
  if (maxSessionTokens === undefined) return;
  const { usage, estimatedTokens, hasUnreportedUsage } = runtime.journal.state;
  const spent = usage.inputTokens + usage.outputTokens + estimatedTokens;
  if (!hasUnreportedUsage && spent < maxSessionTokens) return;
  const message = hasUnreportedUsage
    ? 'The provider did not report its usage, so limits.maxSessionTokens cannot be kept. Remove the limit, or use a provider that reports usage.'
    : `The session has used ${spent} of its ${maxSessionTokens} tokens. Start a new session, or raise limits.maxSessionTokens.`;
  throw new ReinsError('token_budget_exceeded', message);
}

function isCounted(usage: LlmReply['usage']): usage is ReportedUsage {
  return usage !== undefined && usage?.inputTokens >= 0 && usage.outputTokens >= 0;
}

function adoptPart(turn: Turn, part: ReplyPart): AssistantPart | [] {
  // A wire's `content: null`, passed on by a host's own client, would fail every later request.
  if (part.type !== 'tool_call') return typeof part.text === 'string' ? part : [];
  const name = turn.toolset ? repairName(part.name, turn.toolset) : part.name;
  return { ...part, id: newId('call'), name, ...parseArguments(part.arguments) };
}

/** Passes a reply's deltas on while it is wanted, and keeps track of attempts that were thrown away. */
class ReplyStream {
  readonly request: LlmRequest;
  readonly charges: EntryBody[] = [];
  isOpen = true;
  firstTokenMs: number | undefined;
  readonly #turn: Turn;
  readonly #prompt: Prompt;
  readonly #model: string;
  readonly #startedAt = performance.now();
  #characters = 0;

  constructor(turn: Turn, prompt: Prompt, client: LlmClient) {
    this.#turn = turn;
    this.#prompt = prompt;
    this.#model = client.model;
    const { runtime, signal, isWatched, options } = turn;
    const { outgoing, memo } = turn.cachesFor(client);
    const isShown = prompt.purpose === 'reply';
    this.request = {
      system: prompt.system,
      messages: outgoingMessages(prompt.messages, client.origin, outgoing),
      reminder: prompt.reminder,
      tools: prompt.tools,
      signal,
      memo,
      onText: (text) => {
        if (!this.#accepts(text) || !isShown) return;
        turn.text = turn.hasUnsavedText ? turn.text + text : text;
        turn.hasUnsavedText = true;
        if (options.onText) runtime.shielded('onText', () => options.onText?.(text));
        if (isWatched) turn.emit({ type: 'text_delta', text });
      },
      onThinking: (text) => {
        if (this.#accepts(text) && isShown && isWatched) turn.emit({ type: 'thinking_delta', text });
      },
      onRetry: ({ attempt, delayMs, code, message }) => {
        if (!this.isOpen) return;
        if (this.hasBegun) this.chargeEstimate();
        discardText(turn);
        turn.emit({ type: 'model_call_retried', attempt, delayMs, code, message });
      },
    };
  }

  get durationMs(): number {
    return performance.now() - this.#startedAt;
  }

  get hasBegun(): boolean {
    return this.#characters > 0;
  }

  chargeEstimate(): void {
    const estimate = this.#prompt.estimatedTokens + Math.ceil(this.#characters / 4);
    this.charges.push(this.#turn.charge(this.#model, undefined, estimate));
    this.#characters = 0;
  }

  #accepts(delta: string): boolean {
    if (!delta || !this.isOpen || this.#turn.signal.aborted) return false;
    this.firstTokenMs ??= this.durationMs;
    this.#characters += delta.length;
    return true;
  }
}

export function discardText(turn: Turn): void {
  if (!turn.hasUnsavedText) return;
  turn.text = '';
  turn.hasUnsavedText = false;
  turn.runtime.shielded('onTextReset', () => turn.options.onTextReset?.());
}
