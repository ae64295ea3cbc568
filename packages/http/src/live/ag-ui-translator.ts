import { randomUUID } from 'node:crypto';
import { type AssistantMessage, type PendingApproval, type RunResult, textOf } from '@reins/core';
import { z } from 'zod';
import { decision } from '../schemas.ts';
import type { Frame } from './feed.ts';

type AgUiEvent = { type: string } & Record<string, unknown>;

/** Turns the events of one run into AG-UI's. A sub-agent's stay inside the call that spawned it. */
export class AgUiTranslator {
  readonly #run: { threadId: string; runId: string };
  #messageId = randomUUID();
  /** What the client has of the current message. */
  #sent = '';
  #hasSpoken = false;

  constructor(threadId: string, runId: string) {
    this.#run = { threadId, runId };
  }

  start(): AgUiEvent[] {
    return [{ type: 'RUN_STARTED', ...this.#run }];
  }

  translate(event: NonNullable<Frame['event']>): AgUiEvent[] {
    if (event.parentCallId) return [];
    switch (event.type) {
      case 'text_delta':
        return this.#say(event.text);
      case 'model_call_retried':
        return this.#voidMessage();
      case 'model_call_completed':
        return event.purpose === 'reply' ? this.#complete(event.message) : [];
      case 'tool_complete': {
        const result = {
          messageId: randomUUID(),
          toolCallId: event.callId,
          role: 'tool',
          content: textOf(event.content),
        };
        return [{ type: 'TOOL_CALL_RESULT', ...result }];
      }
      case 'permission_decision':
        return [{ type: 'CUSTOM', name: 'reins.permission_decision', value: event }];
      default:
        return [];
    }
  }

  finish({ status, reason, output, error, pendingApprovals }: RunResult): AgUiEvent[] {
    if (status === 'suspended' && pendingApprovals.length) return this.interrupt(pendingApprovals);
    if (status === 'cancelled') return this.#finished({ outcome: { type: 'cancelled' } });
    if (status !== 'completed') return this.fail(reason, error ?? `The run ended early: ${reason}.`);
    return [...(this.#hasSpoken ? [] : this.#say(output)), ...this.#finished({ result: output })];
  }

  interrupt(approvals: readonly PendingApproval[]): AgUiEvent[] {
    const interrupts = approvals.map(({ callId, name, arguments: args, reason, expiresAt }) => ({
      id: callId,
      reason: 'tool_call',
      toolCallId: callId,
      message: reason,
      responseSchema: z.toJSONSchema(decision),
      expiresAt: expiresAt === null ? undefined : new Date(expiresAt).toISOString(),
      metadata: { name, arguments: args },
    }));
    return this.#finished({ outcome: { type: 'interrupt', interrupts } });
  }

  fail(code: string, message: string): AgUiEvent[] {
    return [...this.#endMessage(), { type: 'RUN_ERROR', code, message }];
  }

  #finished(fields: object): AgUiEvent[] {
    return [...this.#endMessage(), { type: 'RUN_FINISHED', ...this.#run, ...fields }];
  }

  #say(delta: string): AgUiEvent[] {
    if (!delta) return [];
    const messageId = this.#messageId;
    const opening = this.#sent ? [] : [{ type: 'TEXT_MESSAGE_START', messageId, role: 'assistant' }];
    this.#sent += delta;
    this.#hasSpoken = true;
    return [...opening, { type: 'TEXT_MESSAGE_CONTENT', messageId, delta }];
  }

  #endMessage(): AgUiEvent[] {
    const ending = this.#sent ? [{ type: 'TEXT_MESSAGE_END', messageId: this.#messageId }] : [];
    this.#messageId = randomUUID();
    this.#sent = '';
    return ending;
  }

  /** The protocol cannot take text back, so the client is told which message to drop. */
  #voidMessage(): AgUiEvent[] {
    if (!this.#sent) return [];
    const notice = { type: 'CUSTOM', name: 'reins.message_discarded', value: { messageId: this.#messageId } };
    return [...this.#endMessage(), notice];
  }

  /** Live text can be lost on the way; the stored message makes up for it. */
  #complete(message: AssistantMessage): AgUiEvent[] {
    const text = textOf(message.content);
    const events = text.startsWith(this.#sent) ? [] : this.#voidMessage();
    events.push(...this.#say(text.slice(this.#sent.length)));
    const parentMessageId = this.#messageId;
    events.push(...this.#endMessage());
    for (const part of message.content) {
      if (part.type !== 'tool_call') continue;
      events.push(
        { type: 'TOOL_CALL_START', toolCallId: part.id, toolCallName: part.name, parentMessageId },
        { type: 'TOOL_CALL_ARGS', toolCallId: part.id, delta: JSON.stringify(part.arguments) },
        { type: 'TOOL_CALL_END', toolCallId: part.id },
      );
    }
    return events;
  }
}
