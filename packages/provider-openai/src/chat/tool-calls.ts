import { isRecord, type JsonObject, type ReplyToolCall } from '@reins/core';
import { exactJson } from '@reins/provider-kit';

/** Looser than OpenAI's own type: other servers leave out, repeat or null any of these. */
export interface CallFragment {
  index?: number | null;
  id?: string | number | null;
  function?: { name?: string | null; arguments?: string | object | null } | null;
  extra_content?: JsonObject | null;
  provider_specific_fields?: JsonObject | null;
}

interface OpenCall extends ReplyToolCall {
  index: number | undefined;
}

export const OPAQUE_FIELDS = ['extra_content', 'provider_specific_fields'] as const;

function isWholeJson(text: string): boolean {
  try {
    return isRecord(JSON.parse(text));
  } catch {
    return false;
  }
}

/** Puts tool calls together from their fragments. Neither the index nor the id can be trusted alone. */
export class ToolCalls {
  readonly #calls: OpenCall[] = [];

  add(fragment: CallFragment): void {
    const index = fragment.index ?? undefined;
    const id = String(fragment.id ?? '') || undefined;
    const name = fragment.function?.name || '';
    const given = fragment.function?.arguments ?? '';
    const text = typeof given === 'string' ? given : exactJson(given);

    let call = this.#candidate(index, id, name);
    // Some servers close a call by sending all of it once more.
    const repeated =
      id !== undefined && call?.providerId === id && name !== '' && call.arguments === text && isWholeJson(text);
    if (!call || (!repeated && startsAnother(call, id, name, text))) {
      call = { type: 'tool_call', index, name: '', arguments: '' };
      this.#calls.push(call);
    }
    call.providerId ??= id;
    if (name !== call.name) call.name += name;
    if (!repeated) call.arguments = call.arguments === '{}' && text.trim() ? text : call.arguments + text;
    for (const field of OPAQUE_FIELDS) {
      const value = fragment[field];
      if (value) call.providerData = { ...call.providerData, [field]: value };
    }
  }

  finish(): ReplyToolCall[] {
    return this.#calls.filter((call) => call.name || call.arguments).map(({ index, ...call }) => call);
  }

  #candidate(index: number | undefined, id: string | undefined, name: string): OpenCall | undefined {
    const atIndex = (call: OpenCall) => index === undefined || call.index === index;
    const withId = (call: OpenCall) => id !== undefined && call.providerId === id;
    const known = this.#calls.findLast((call) => atIndex(call) && withId(call)) ?? this.#calls.findLast(atIndex);
    if (known || name) return known;
    return id === undefined ? this.#calls.at(-1) : this.#calls.findLast(withId);
  }
}

function startsAnother(call: OpenCall, id: string | undefined, name: string, text: string): boolean {
  const otherId = id !== undefined && id !== call.providerId;
  if (!name) return otherId && call.providerId !== undefined && isWholeJson(call.arguments);
  if (!call.name) return false;
  if (otherId) return true;
  // With no new id to go by, a name opens a call only when the one before it is whole.
  if (name !== call.name) return call.arguments !== '' || (id === undefined && text.trimStart().startsWith('{'));
  return text.trimStart().startsWith('{') && !(id && call.arguments === '{}') && isWholeJson(call.arguments);
}
