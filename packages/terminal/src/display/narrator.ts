import { type AgentEvent, type JsonObject, type ToolOutcome, textOf } from '@reins/core';
import { argumentSummary, indent, oneLine, plural, shortCount } from './format.ts';
import { inert } from './inert.ts';
import type { View } from './view.ts';

type EventOf<Type> = Extract<AgentEvent, { type: Type }>;

interface CallReport {
  name: string;
  arguments: JsonObject;
  decision?: EventOf<'permission_decision'>;
  end?: EventOf<'tool_complete'>;
}

const OUTCOME_LABELS: Record<Exclude<ToolOutcome, 'ok'>, string> = {
  error: '✗ failed',
  denied: '✗ refused',
  skipped: '- not run',
  interrupted: '- stopped',
  unknown: '? outcome unknown',
};

export function explainDecision({ reason, source, rule }: { reason: string; source: string; rule?: string }): string {
  if (rule && reason.includes(rule)) return reason;
  return `${reason} [${rule ? `${source}: ${rule}` : source}]`;
}

/** Tells a view what an agent's events mean. */
export class Narrator {
  /** What the turn is doing now. */
  phase = '';
  /** The latest turn's. */
  readonly calls = new Map<string, CallReport>();
  readonly #view: View;

  constructor(view: View) {
    this.#view = view;
  }

  tell(event: AgentEvent): void {
    if (event.parentCallId) this.#tellOfChild(event, event.parentCallId);
    else this.#tellOfTurn(event);
  }

  #tellOfTurn(event: AgentEvent): void {
    const view = this.#view;
    const { dim, yellow } = view.palette;
    switch (event.type) {
      case 'turn_begin':
        this.calls.clear();
        break;
      case 'model_call_started':
        this.phase = event.purpose === 'summary' ? 'summarising' : 'waiting for the model';
        break;
      case 'thinking_delta':
        this.phase = 'thinking';
        break;
      case 'text_delta':
        this.phase = 'writing';
        view.replyText(inert(event.text));
        break;
      case 'model_call_retried':
        this.phase = 'retrying';
        view.discardReply();
        view.print(yellow(`Trying again in ${(event.delayMs / 1000).toFixed(1)}s: ${oneLine(event.message, 200)}`));
        break;
      case 'model_call_completed':
        view.endReply();
        for (const part of event.message.content) {
          if (part.type === 'tool_call') this.calls.set(part.id, { name: part.name, arguments: part.arguments });
        }
        break;
      case 'permission_decision':
        this.#record(event, { arguments: event.arguments, decision: event });
        break;
      case 'tool_start':
        this.phase = `running ${event.name}`;
        view.toolStarted(event.callId, this.#title(this.#record(event, { arguments: event.arguments })));
        break;
      case 'tool_output':
        view.toolOutput(event.callId, inert(event.text.replace(/\r(?!\n|$)/g, '\n')));
        break;
      case 'tool_complete': {
        const call = this.#record(event, { end: event });
        view.toolEnded(event.callId, this.#title(call), indent(this.#outcome(call, event)));
        break;
      }
      case 'compaction':
        if (event.status === 'success') {
          view.print(
            dim(`Compacted from ${shortCount(event.tokensBefore)} to ${shortCount(event.tokensAfter)} tokens.`),
          );
        }
        break;
      case 'notice':
        view.print(yellow(inert(event.message)));
        break;
      case 'turn_end':
        this.phase = '';
        view.endReply();
        break;
    }
  }

  /** A sub-agent's calls show as the live output of the call that started it. */
  #tellOfChild(event: AgentEvent, parentCallId: string): void {
    if (event.type === 'tool_start') {
      this.#view.toolOutput(parentCallId, `${event.name} ${argumentSummary(event.arguments)}\n`);
    } else if (event.type === 'permission_decision' && event.outcome === 'deny') {
      this.#view.print(
        this.#view.palette.red(inert(`✗ A sub-agent's ${event.name} was refused: ${explainDecision(event)}`)),
      );
    }
  }

  #record({ callId, name }: { callId: string; name: string }, news: Partial<CallReport>): CallReport {
    const call = { name, arguments: {}, ...this.calls.get(callId), ...news };
    this.calls.set(callId, call);
    return call;
  }

  #title(call: CallReport): string {
    return `${this.#view.palette.bold(oneLine(call.name))} ${argumentSummary(call.arguments)}`.trimEnd();
  }

  #outcome({ decision }: CallReport, { outcome, content }: EventOf<'tool_complete'>): string {
    const { dim, green, red, yellow } = this.#view.palette;
    const text = textOf(content).trim();
    if (outcome === 'ok') {
      const { length } = text.split('\n');
      return `${green('✓')} ${dim(oneLine(text, 60) + (length > 1 ? ` (${plural(length, 'line')})` : ''))}`;
    }
    const detail = outcome === 'denied' && decision?.outcome === 'deny' ? explainDecision(decision) : text;
    const paint = outcome === 'error' || outcome === 'denied' ? red : yellow;
    return paint(`${OUTCOME_LABELS[outcome]}: ${oneLine(detail, 400)}`);
  }
}
