import { isRecord } from '@reins/core';
import { createParser } from 'eventsource-parser';

// Both SDKs read a message with JSON.parse, which rounds an id such as 1234567890123456789. So before they see the
// message, a result's structuredContent is turned into its JSON text, and kept under this key.
const AS_WRITTEN = 'reins/asWritten';

const { rawJSON } = JSON as unknown as { rawJSON(text: string): unknown };

/** Like `JSON.parse`, but `JSON.stringify` gives each number back with the digits that it had. */
export function parseExactly(text: string): unknown {
  return JSON.parse(text, (_key, value, context?: { source: string }) =>
    typeof value === 'number' && context && context.source !== String(value) ? rawJSON(context.source) : value,
  );
}

/** The text of a JSON-RPC message, changed so that its structured content comes through an SDK exactly. */
export function protectNumbers(text: string): string {
  if (!text.includes('"structuredContent"')) return text;
  try {
    const message = parseExactly(text);
    for (const one of [message].flat()) {
      const result = isRecord(one) && one.result;
      if (isRecord(result) && result.structuredContent != null)
        result.structuredContent = { [AS_WRITTEN]: JSON.stringify(result.structuredContent) };
    }
    return JSON.stringify(message);
  } catch {
    // The SDK reports what is wrong with it.
    return text;
  }
}

/** The JSON text of a result's `structuredContent`. */
export function structuredText(content: unknown): string {
  const written = isRecord(content) && content[AS_WRITTEN];
  return typeof written === 'string' ? written : JSON.stringify(content);
}

/** The same body, with `protectNumbers` applied to each message in it. */
export function protectBody(body: ReadableStream<Uint8Array>, isEventStream: boolean): ReadableStream<Uint8Array> {
  const [decoder, encoder] = [new TextDecoder(), new TextEncoder()];
  let text = '';
  const parser = createParser({
    onRetry(ms) {
      text += `retry: ${ms}\n`;
    },
    onEvent({ id, event, data }) {
      if (id !== undefined) text += `id: ${id}\n`;
      if (event !== undefined) text += `event: ${event}\n`;
      text += `data: ${protectNumbers(data).replaceAll('\n', '\ndata: ')}\n\n`;
    },
  });
  return body.pipeThrough(
    new TransformStream({
      transform(chunk, controller) {
        const piece = decoder.decode(chunk, { stream: true });
        if (isEventStream) {
          parser.feed(piece);
          if (text) controller.enqueue(encoder.encode(text));
          text = '';
        } else text += piece;
      },
      flush(controller) {
        if (text) controller.enqueue(encoder.encode(protectNumbers(text)));
      },
    }),
  );
}
