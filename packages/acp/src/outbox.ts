import type { SessionUpdate } from '@agentclientprotocol/sdk';

/** Sends updates in order. While the editor is slow to read, they are merged instead of piling up. */
export class Outbox {
  readonly #deliver: (update: SessionUpdate) => Promise<void>;
  #queue: SessionUpdate[] = [];
  #draining: Promise<void> | undefined;

  constructor(deliver: (update: SessionUpdate) => Promise<void>) {
    this.#deliver = deliver;
  }

  send(update: SessionUpdate): void {
    if (!this.#merge(update)) this.#queue.push(update);
    this.#draining ??= this.#drain();
  }

  async flush(): Promise<void> {
    await this.#draining;
  }

  async #drain(): Promise<void> {
    for (let update = this.#queue.shift(); update; update = this.#queue.shift()) {
      // It fails only when the editor has gone, and then the session is being closed.
      await this.#deliver(update).catch(() => {});
    }
    this.#draining = undefined;
  }

  #merge(update: SessionUpdate): boolean {
    if (update.sessionUpdate === 'tool_call_update') {
      const waiting = this.#queue.find(
        (other) =>
          other.sessionUpdate === 'tool_call_update' &&
          other.toolCallId === update.toolCallId &&
          other.status === update.status,
      );
      return waiting !== undefined && Boolean(Object.assign(waiting, update));
    }
    const last = this.#queue.at(-1);
    const [earlier, later] = [last, update].map(streamedText);
    if (!earlier || !later || last?.sessionUpdate !== update.sessionUpdate) return false;
    earlier.text += later.text;
    return true;
  }
}

function streamedText(update: SessionUpdate | undefined): { text: string } | undefined {
  const isChunk = update?.sessionUpdate === 'agent_message_chunk' || update?.sessionUpdate === 'agent_thought_chunk';
  return isChunk && update.content.type === 'text' ? update.content : undefined;
}
