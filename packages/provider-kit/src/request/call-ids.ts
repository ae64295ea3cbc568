import type { AssistantMessage, ToolCallPart } from '@reins/core';
import type { Protocol, Quirks } from '../protocol.ts';

const ACCEPTED_EVERYWHERE = /^[\w-]{1,40}$/;
const SHORT = /^[A-Za-z0-9]{9}$/;

function shortHash(text: string): string {
  return process.getBuiltinModule('node:crypto').hash('sha256', text).slice(0, 9);
}

/**
 * Chooses the id that each call goes by on the wire. The choice depends only on the calls before it, so a request's
 * prefix stays the same from step to step, and in any process.
 */
export class CallIds {
  readonly #wireIds = new Map<string, string>();
  /** The position of the message that first used each wire id. */
  readonly #firstUse = new Map<string, number>();
  readonly #rule: Quirks['callIds'];
  readonly #protocol: Protocol;
  readonly #origin: string;

  constructor(protocol: Protocol, origin: string, rule: Quirks['callIds']) {
    this.#protocol = protocol;
    this.#origin = origin;
    this.#rule = rule;
  }

  readonly wireId = (callId: string): string => this.#wireIds.get(callId) ?? callId;

  assign(message: AssistantMessage, position: number): void {
    const siblings: string[] = [];
    for (const part of message.content) {
      if (part.type !== 'tool_call') continue;
      const own = message.origin === this.#origin && this.#keepsOwnId(part) && !siblings.includes(part.providerId);
      const id = own ? part.providerId : this.#unusedId(part);
      siblings.push(id);
      this.#wireIds.set(part.id, id);
      if (!this.#firstUse.has(id)) this.#firstUse.set(id, position);
    }
  }

  forgetFrom(position: number): void {
    for (const [id, used] of this.#firstUse) if (used >= position) this.#firstUse.delete(id);
  }

  #keepsOwnId(call: ToolCallPart): call is ToolCallPart & { providerId: string } {
    const id = call.providerId;
    if (!id || this.#rule === 'short' || this.#protocol.acceptsOwnId?.(id) === false) return false;
    return this.#rule === 'any' || !this.#firstUse.has(id);
  }

  #unusedId({ id, providerId }: ToolCallPart): string {
    const shape = this.#rule === 'short' ? SHORT : ACCEPTED_EVERYWHERE;
    const usable = (candidate: string) => shape.test(candidate) && !this.#firstUse.has(candidate);
    if (providerId && usable(providerId)) return providerId;
    let candidate = id;
    while (!usable(candidate)) candidate = shortHash(candidate);
    return candidate;
  }
}
