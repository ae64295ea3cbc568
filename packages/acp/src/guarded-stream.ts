import type { AnyMessage, JsonRpcId, Stream } from '@agentclientprotocol/sdk';
import { ERROR_CODES } from './errors.ts';

const LONGEST_FAREWELL_MS = 10_000;
const NOT_INITIALIZED = { code: ERROR_CODES.notInitialized, message: 'Send initialize first.' };

/**
 * Does two things differently from the SDK: a request before `initialize` gets an error code of its own, and when
 * the input ends, the connection stays open until every request has its answer.
 */
export function guardedStream({ readable, writable }: Stream, onInputEnd: () => void): Stream {
  const writer = writable.getWriter();
  const unanswered = new Set<JsonRpcId>();
  let initialized = false;
  let onAllAnswered = () => {};

  const incoming = new TransformStream<AnyMessage, AnyMessage>({
    async transform(message, controller) {
      if ('id' in message && 'method' in message && typeof message.method === 'string') {
        initialized ||= message.method === 'initialize';
        if (!initialized) return writer.write({ jsonrpc: '2.0', id: message.id, error: NOT_INITIALIZED });
        unanswered.add(message.id);
      }
      controller.enqueue(message);
    },
    flush() {
      onInputEnd();
      return new Promise((resolve) => {
        const timer = setTimeout(resolve, LONGEST_FAREWELL_MS);
        onAllAnswered = () => resolve(clearTimeout(timer));
        if (unanswered.size === 0) onAllAnswered();
      });
    },
  });

  const outgoing = new WritableStream<AnyMessage>({
    async write(message) {
      await writer.write(message);
      if (!('method' in message) && unanswered.delete(message.id) && unanswered.size === 0) onAllAnswered();
    },
  });

  return { readable: readable.pipeThrough(incoming), writable: outgoing };
}
