import type { EarlierCall, StoredCall } from '../audit.ts';
import { parseJson } from '../exact-json.ts';
import { deepFreeze, type Json } from '../json.ts';
import { callsOf } from '../messages.ts';
import type { CallFacts, Entry } from './entries.ts';
import { ownText } from './results.ts';

export interface LoggedCall
  extends Pick<
    StoredCall,
    'callId' | 'name' | 'arguments' | 'at' | 'outcome' | 'sideEffect' | 'writeId' | 'invalid' | 'seq' | 'endedSeq'
  > {
  /** What it returned, if it succeeded. */
  text?: string;
  /** The marks on its result. They are missing where the journal has no word on trust. */
  marks?: readonly string[];
  endedAt?: number;
  /** What rules were given for it, so that its result is parsed once. */
  shown?: EarlierCall;
}

// How the gate's words for a call that it cannot judge have always begun. A tool's own error begins with "Error".
const NEVER_JUDGED = /^(Unknown tool "|Invalid arguments for )/;
// Most results that are not JSON are prose, and a parse that throws costs far more than this test.
const MAY_BE_JSON = /^\s*([[{"\d-]|true|false|null)/;

/** A result as rules and `undo` get it: parsed where it is JSON, and otherwise the text. */
export function parseResult(text: string): Json {
  if (!MAY_BE_JSON.test(text)) return text;
  try {
    return deepFreeze(parseJson(text) as Json);
  } catch {
    return text;
  }
}

/** The calls in a run of entries, with their final arguments and results. Compaction takes nothing from it. */
export class CallLog {
  readonly all = new Map<string, LoggedCall>();
  #successes = new Map<string, Set<LoggedCall>>();

  /** One tool's successful calls since the last clear, in the order in which they ended. */
  successesOf(name: string): LoggedCall[] {
    return [...(this.#successes.get(name) ?? [])];
  }

  /** Returns the calls that the gate judged at this entry, as far as the journal shows. */
  add(entry: Entry): LoggedCall[] {
    const { seq, time: at } = entry;
    switch (entry.type) {
      case 'message': {
        const { message } = entry;
        if (message.role === 'tool')
          return this.#end(message.callId, message.isError ? 'error' : 'ok', ownText(message), entry);
        const made = callsOf(message).map(({ id, name, arguments: args }): LoggedCall => {
          return { callId: id, name, arguments: args, outcome: 'waiting', at, seq };
        });
        for (const call of made) this.all.set(call.callId, call);
        return made;
      }
      case 'approval_requested': {
        const { callId, name, arguments: args, sideEffect } = entry.approval;
        return this.#change(callId, { name, arguments: args, sideEffect, at, seq });
      }
      case 'write_started': {
        const { callId, name, arguments: args, writeId } = entry.write;
        if (this.all.get(callId)?.outcome !== 'waiting') return [];
        return this.#change(callId, { name, arguments: args, sideEffect: true, writeId, outcome: 'unknown', at, seq });
      }
      case 'call_finished': {
        const { message, arguments: args, grounds } = entry;
        this.#change(message.callId, {
          name: message.name,
          ...(args && { arguments: args }),
          ...(grounds && { sideEffect: true }),
        });
        return this.#end(message.callId, entry.actual ?? entry.outcome, ownText(message), entry);
      }
      case 'write_settled':
        return this.#end(entry.callId, entry.applied ? 'ok' : 'error', '', entry);
      case 'cleared':
        this.#successes = new Map();
    }
    return [];
  }

  #change(callId: string, change: Partial<LoggedCall>): LoggedCall[] {
    const call = this.all.get(callId);
    return call ? [Object.assign(call, change)] : [];
  }

  #end(callId: string, outcome: LoggedCall['outcome'], text: string, entry: Entry & CallFacts): LoggedCall[] {
    const call = this.all.get(callId);
    if (!call) return [];
    const judged = call.outcome === 'waiting' ? this.#change(callId, { at: entry.time, seq: entry.seq }) : [];
    const isSuccess = outcome === 'ok' && !entry.sameAs;
    Object.assign(call, {
      outcome,
      endedAt: entry.time,
      shown: undefined,
      ...(outcome === 'error' && NEVER_JUDGED.test(text) && { invalid: true }),
      endedSeq: entry.seq,
      marks: entry.untrusted,
      text: isSuccess ? (entry.result ?? text) : undefined,
    });
    const successes = this.#successes.get(call.name) ?? new Set();
    this.#successes.set(call.name, successes);
    if (isSuccess) successes.add(call);
    else successes.delete(call);
    return judged;
  }
}
