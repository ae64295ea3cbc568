import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as textOfStream } from 'node:stream/consumers';
import { createAmazonBedrock } from '@ai-sdk/amazon-bedrock';
import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { fromAiSdkModel } from '@reins/ai-sdk';
import { EventStreamCodec } from '@smithy/eventstream-codec';
import { onTestFinished } from 'vitest';

// Each vendor's real provider package, against a server on loopback that speaks that vendor's wire format.

const sse = (value) => `data: ${JSON.stringify(value)}\r\n\r\n`;
const parts = (...list) => sse({ candidates: [{ content: { role: 'model', parts: list } }] });

export const google = {
  name: 'Google',
  contentType: 'text/event-stream',
  provider: (baseURL, apiKey) => createGoogleGenerativeAI({ baseURL, apiKey }),
  model: 'gemini-3-pro',
  refusals: (apiKey) => ({
    authentication: [
      400,
      {},
      { error: { code: 400, status: 'INVALID_ARGUMENT', message: `API key not valid: ${apiKey}` } },
    ],
    context_window: [
      400,
      {},
      {
        error: {
          code: 400,
          status: 'INVALID_ARGUMENT',
          message: 'The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).',
        },
      },
    ],
    rate: [429, { 'retry-after': '0' }, { error: { code: 429, status: 'RESOURCE_EXHAUSTED', message: 'Slow down.' } }],
    model: [404, {}, { error: { code: 404, status: 'NOT_FOUND', message: 'models/x is not found.' } }],
    request: [400, {}, { error: { code: 400, status: 'INVALID_ARGUMENT', message: 'Unknown field.' } }],
    down: [503, {}, '<html><title>Down</title></html>'],
  }),
  *events({ thinking, text = [], calls = [], ending = 'stop', usage }) {
    if (thinking) yield parts({ text: thinking, thought: true });
    for (const piece of text) yield parts({ text: piece });
    for (const { name, arguments: args } of calls)
      yield parts({ functionCall: { name, args }, thoughtSignature: thinking && 'the-signature' });
    if (ending === 'overloaded') yield sse({ error: { code: 503, status: 'UNAVAILABLE', message: 'Overloaded.' } });
    const finishReason = { stop: 'STOP', length: 'MAX_TOKENS', filter: 'SAFETY', odd: 'MALFORMED_FUNCTION_CALL' }[
      ending
    ];
    const usageMetadata = usage && {
      promptTokenCount: usage.inputTokens,
      candidatesTokenCount: usage.outputTokens,
      cachedContentTokenCount: usage.cached,
    };
    if (finishReason) yield sse({ candidates: [{ finishReason }], usageMetadata });
  },
};

const codec = new EventStreamCodec((bytes) => Buffer.from(bytes).toString(), Buffer.from);
function frame(name, body, kind = 'event') {
  const headers = {
    ':message-type': { type: 'string', value: kind },
    [`:${kind}-type`]: { type: 'string', value: name },
  };
  return codec.encode({ headers, body: Buffer.from(JSON.stringify(body)) });
}
function* block(contentBlockIndex, deltas, start) {
  if (start) yield frame('contentBlockStart', { contentBlockIndex, start });
  for (const delta of deltas) yield frame('contentBlockDelta', { contentBlockIndex, delta });
  if (deltas.length) yield frame('contentBlockStop', { contentBlockIndex });
}
const refusal = (status, type, message, more) => [status, { 'x-amzn-errortype': type, ...more }, { message }];

export const bedrock = {
  name: 'Bedrock',
  contentType: 'application/vnd.amazon.eventstream',
  provider: (baseURL, apiKey) => createAmazonBedrock({ baseURL, apiKey, region: 'us-east-1' }),
  model: 'anthropic.claude-sonnet-4-5-20250929-v1:0',
  refusals: (apiKey) => ({
    authentication: refusal(403, 'AccessDeniedException', `The key ${apiKey} is not valid.`),
    context_window: refusal(400, 'ValidationException', 'Input is too long for requested model.'),
    rate: refusal(429, 'ThrottlingException', 'Too many tokens, please wait.', { 'retry-after': '0' }),
    model: refusal(400, 'ValidationException', 'The provided model identifier is invalid.'),
    request: refusal(400, 'ValidationException', 'Unknown field.'),
    down: [503, {}, '<html><title>Down</title></html>'],
  }),
  *events({ thinking, text = [], calls = [], ending = 'stop', usage }) {
    yield frame('messageStart', { role: 'assistant' });
    if (thinking)
      yield* block(0, [{ reasoningContent: { text: thinking } }, { reasoningContent: { signature: 'the-signature' } }]);
    yield* block(
      1,
      text.map((piece) => ({ text: piece })),
    );
    for (const [at, { name, arguments: args }] of calls.entries())
      yield* block(2 + at, [{ toolUse: { input: JSON.stringify(args) } }], {
        toolUse: { name, toolUseId: `use_${at}` },
      });
    if (ending === 'overloaded') yield frame('serviceUnavailableException', { message: 'Overloaded.' }, 'exception');
    const whole = calls.length ? 'tool_use' : 'end_turn';
    const stopReason = { stop: whole, length: 'max_tokens', filter: 'guardrail_intervened', odd: 'malformed_tool_use' }[
      ending
    ];
    if (stopReason) yield frame('messageStop', { stopReason });
    if (!usage) return;
    const { inputTokens, outputTokens, cached = 0 } = usage;
    yield frame('metadata', {
      usage: { inputTokens: inputTokens - cached, outputTokens, cacheReadInputTokens: cached },
    });
  },
};

/** A client whose endpoint plays the replies in order, and then repeats the last. */
export async function stage(vendor, replies, { apiKey = 'the-key-1234', ...options } = {}) {
  const bodies = [];
  const server = createServer(async (request, response) => {
    const reply = replies[bodies.push(await textOfStream(request)) - 1] ?? replies.at(-1);
    if (reply.refusal) {
      const [status, headers, body] = vendor.refusals(apiKey)[reply.refusal];
      return void response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
    }
    response.writeHead(200, { 'content-type': vendor.contentType }).flushHeaders();
    for (const event of vendor.events(reply)) response.write(event);
    if (reply.ending === 'reset') response.write('', () => response.socket.destroySoon());
    else if (reply.ending !== 'hanging') response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(close);
  const provider = vendor.provider(`http://127.0.0.1:${server.address().port}`, apiKey);
  const client = fromAiSdkModel(provider(vendor.model), { retryDelayMs: 0, provider, ...options });
  return { client, requests: () => bodies, close };
}
