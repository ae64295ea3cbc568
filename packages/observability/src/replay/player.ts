import {
  type Agent,
  type AgentEvent,
  ConfigError,
  type LlmClient,
  type LlmReply,
  type LlmRequest,
  ModelError,
  type ToolContext,
  ToolError,
  type Transport,
} from '@reins/core';
import { compareCall, comparePrompts, type Finding, type ReplayDifference } from './compare.ts';
import type { Prompt } from './format.ts';
import { type Conversation, type Fate, noteFate, type RecordedCall, type Step, type Turn } from './script.ts';

const MAIN = 'replay';
const SUMMARY: LlmReply = {
  content: [{ type: 'text', text: 'The earlier part of a recorded conversation.' }],
  finish: 'stop',
  usage: { inputTokens: 0, outputTokens: 0 },
};

/** Where one conversation has got to. */
interface Cursor {
  remaining: Step[];
  summarising?: boolean;
}

/** Stands in for the model, the person and the tools, and notes where the agent departs from the recording. */
export class Player {
  readonly differences: ReplayDifference[] = [];
  callsChecked = 0;
  readonly llmClient = this.#clientFor(MAIN);
  readonly transport: Transport = {
    emit: (event) => this.#observe(event),
    confirmTool: ({ callId }) => {
      const recorded = this.#played.get(callId)?.recorded;
      return recorded?.answer ?? recorded?.started ?? false;
    },
    onMaxIterations: () => ({
      action: this.#isExtended && this.#cursors.get(MAIN)?.remaining.length ? 'continue' : 'stop',
    }),
  };

  /** By model name: each sub-agent is given a model of its own, so that parallel ones do not mix. */
  readonly #cursors = new Map<string, Cursor>();
  /** By recorded id. */
  readonly #recorded = new Map<string, RecordedCall>();
  /** By today's id. */
  readonly #played = new Map<string, { recorded: RecordedCall; today: Fate }>();
  readonly #comparedPrompts = new Set<Prompt>();
  #agent: Agent | undefined;
  #turnNumber = 0;
  #isExtended = false;
  #heardEvents = false;

  attach(agent: Agent): void {
    if (agent.llmClient.origin !== MAIN)
      throw new ConfigError('The agent to check must be built with the llmClient that it is given.');
    agent.substituteTools((_args, context) => this.#execute(context));
    this.#agent = agent;
  }

  async play(turn: Turn): Promise<void> {
    const agent = this.#agent as Agent;
    this.#turnNumber++;
    this.#isExtended = turn.extended ?? false;
    if (turn.before.cleared) await agent.clear();
    this.#switchMode(turn.before.mode);
    const cursor = this.#open(MAIN, turn);
    const result = await agent.run(turn.input.length > 0 ? turn.input : 'Go on.', { context: turn.context });
    if (!this.#heardEvents)
      throw new ConfigError('The agent to check must be built with the transport that it is given.');

    for (const { recorded, today } of this.#played.values()) {
      this.callsChecked++;
      this.#note(recorded.seq, compareCall(recorded, today));
    }
    this.#played.clear();
    const [unplayed] = cursor.remaining;
    if (unplayed || (turn.ending?.reason === 'completed' && result.status !== 'completed')) {
      const message =
        `The turn now ends ${unplayed ? 'early ' : ''}with ${result.reason}. ${result.error ?? ''}`.trim();
      this.#note(unplayed?.seq ?? turn.ending?.seq ?? 0, { kind: 'ending', message });
    }
  }

  #open(model: string, conversation: Conversation): Cursor {
    const cursor = { remaining: [...conversation.steps] };
    this.#cursors.set(model, cursor);
    for (const call of conversation.calls) this.#recorded.set(call.id, call);
    return cursor;
  }

  #clientFor(model: string): LlmClient {
    return {
      provider: 'replay',
      model,
      origin: MAIN,
      derive: (settings) => this.#clientFor(settings.model ?? model),
      generate: async (request) => this.#reply(model, request),
    };
  }

  #reply(model: string, request: LlmRequest): LlmReply {
    const cursor = this.#cursors.get(model);
    if (cursor?.summarising) return SUMMARY;
    const step = cursor?.remaining.shift();
    if (!cursor || !step) throw new ModelError('provider_unavailable', 'The recording holds no further reply.');
    this.#switchMode(step.mode);
    if (step.prompt && !this.#comparedPrompts.has(step.prompt)) {
      this.#comparedPrompts.add(step.prompt);
      for (const finding of comparePrompts(step.prompt, request)) this.#note(step.seq, finding);
    }
    // A turn that went on after an answer was steered.
    const isAnswer = step.reply.content.every((part) => part.type !== 'tool_call');
    if (model === MAIN && isAnswer && cursor.remaining.length > 0) this.#agent?.steer('Go on.');
    return step.reply;
  }

  #observe(event: AgentEvent): void {
    this.#heardEvents = true;
    switch (event.type) {
      case 'model_call_started': {
        const cursor = this.#cursors.get(event.model);
        if (cursor) cursor.summarising = event.purpose === 'summary';
        break;
      }
      case 'model_call_completed':
        for (const part of event.message.content) {
          const recorded = part.type === 'tool_call' && this.#recorded.get(part.providerId ?? '');
          if (recorded) this.#played.set(part.id, { recorded, today: {} });
        }
        break;
      case 'permission_decision':
      case 'tool_start':
      case 'tool_complete': {
        const played = this.#played.get(event.callId);
        if (played) noteFate(played.today, event);
        if (event.type === 'tool_complete') this.#switchMode(played?.recorded.modeAfter);
      }
    }
  }

  async #execute({ callId, spawn }: ToolContext): Promise<string> {
    const recorded = this.#played.get(callId)?.recorded;
    if (recorded?.child?.steps.length) {
      const { name, steps } = recorded.child;
      const cursor = this.#open(recorded.id, recorded.child);
      const { reason } = await spawn({
        name,
        input: 'A recorded task.',
        model: recorded.id,
        maxIterations: steps.length,
      });
      const [unplayed] = cursor.remaining;
      if (unplayed)
        this.#note(unplayed.seq, { kind: 'ending', message: `The sub-agent ${name} now ends early with ${reason}.` });
    }
    if (recorded?.outcome === 'ok') return recorded.result ?? '';
    throw new ToolError(recorded?.result ?? 'The recording holds no result for this call.');
  }

  #switchMode(mode: Step['mode']): void {
    if (mode && this.#agent?.permissionMode && this.#agent.permissionMode !== mode) this.#agent.setPermissionMode(mode);
  }

  #note(seq: number, finding: Finding | undefined): void {
    if (!finding) return;
    const isAboutPrompt = finding.kind === 'prompt' || finding.kind === 'tools';
    if (isAboutPrompt && this.differences.some(({ message }) => message === finding.message)) return;
    this.differences.push({ ...finding, turn: this.#turnNumber, seq });
  }
}
