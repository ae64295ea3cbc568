// A loopback model endpoint for all three protocols, and the shorthand that the wire tests share.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { anthropicMessages } from '@reins/provider-anthropic';
import { openaiChat, openaiResponses } from '@reins/provider-openai';
import { expect, onTestFinished } from 'vitest';
import { anthropic, chat, responses, status } from './frames.mjs';
import { checkRequest } from './rules.mjs';

export const [CHAT, ANTHROPIC, RESPONSES] = ['openai-completions', 'anthropic-messages', 'openai-responses'];
export const FORMATS = [CHAT, ANTHROPIC, RESPONSES];
export const API_KEY = 'plain-test-key-1234';

export const wires = {
  [CHAT]: {
    create: openaiChat,
    path: '/v1/chat/completions',
    text: chat.text,
    reasonedCall: (id) =>
      chat.calls([
        chat.delta({ reasoning_content: 'secret-of-chat' }),
        chat.fragment(chat.call(0, id, 'lookup', '{"input":"a"}')),
      ]),
  },
  [ANTHROPIC]: {
    create: anthropicMessages,
    path: '/v1/messages',
    text: anthropic.text,
    reasonedCall: (id) =>
      anthropic.message([
        anthropic.block(
          0,
          { type: 'thinking', thinking: '' },
          { type: 'thinking_delta', thinking: 'hm' },
          { type: 'signature_delta', signature: 'secret-of-anthropic' },
        ),
        anthropic.use(1, id, 'lookup', '{"input":"a"}'),
      ]),
  },
  [RESPONSES]: {
    create: openaiResponses,
    path: '/v1/responses',
    text: responses.text,
    reasonedCall: (id) =>
      responses.items([
        responses.reasoning('rs_1', 'secret-of-responses'),
        { ...responses.call(1, 'lookup', '{"input":"a"}'), call_id: id },
      ]),
  },
};

export function clientAt(origin, format, options) {
  const baseUrl = format === ANTHROPIC ? origin : `${origin}/v1`;
  return wires[format].create({ apiKey: API_KEY, baseUrl, model: 'm', retryDelayMs: 1, ...options });
}

/** Listens until the test ends, and resolves to the port. */
export async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return server.address().port;
}

/** Plays the replies in order, then answers "done". The test fails if a request breaks its API's rules. */
export async function endpoint(format, replies = [], options = {}) {
  const state = { replies: [...replies], requests: [], raw: [], headers: [], urls: [] };
  const refusals = [];
  const server = createServer(async (request, response) => {
    const raw = await text(request).catch(() => undefined);
    if (raw === undefined) return;
    const body = JSON.parse(raw);
    state.raw.push(raw);
    state.requests.push(body);
    state.headers.push(request.headers);
    state.urls.push(request.url);
    try {
      expect(request.url.split('?')[0]).toBe(wires[format].path);
      checkRequest(format, body);
    } catch (error) {
      refusals.push(error.message);
      return refusal(error.message)(response);
    }
    return (state.replies.shift() ?? wires[format].text('done'))(response, body);
  });
  const origin = `http://127.0.0.1:${await listen(server)}`;
  onTestFinished(() => expect(refusals).toEqual([]));
  return Object.assign(state, { server, origin, client: clientAt(origin, format, options) });
}

export const refusal = (message, code = 400, more = {}) =>
  status(code, { type: 'error', error: { type: 'invalid_request_error', message, ...more } });

const parts = (content) => content.map((part) => (typeof part === 'string' ? { type: 'text', text: part } : part));
export const user = (...content) => ({ role: 'user', content: parts(content) });
export const assistant = (origin, ...content) => ({ role: 'assistant', origin, content: parts(content) });
export const call = (id, providerId) => ({
  type: 'tool_call',
  id,
  providerId,
  name: 'lookup',
  arguments: { input: 'a' },
});
export const result = (callId, ...content) => ({
  role: 'tool',
  callId,
  name: 'lookup',
  content: parts(content),
  isError: false,
});
export const image = (data = 'aW1n') => ({ type: 'image', mediaType: 'image/png', data });

export const LOOKUP = {
  name: 'lookup',
  description: 'Looks the input up.',
  parameters: {
    type: 'object',
    properties: { input: { type: 'string' } },
    required: ['input'],
    additionalProperties: false,
  },
};

export function generate(client, request = {}) {
  return client.generate({
    system: '',
    messages: [user('Go.')],
    tools: [],
    signal: new AbortController().signal,
    onText() {},
    onThinking() {},
    onRetry() {},
    memo: new WeakMap(),
    ...request,
  });
}

export const failureOf = (work) =>
  work.then(
    () => expect.unreachable('the call should have failed'),
    (error) => error,
  );

export async function replyTo(format, reply, options = {}) {
  const { client } = await endpoint(format, [reply], { maxAttempts: 1, ...options });
  return generate(client);
}

export const callsIn = ({ content }) =>
  content.filter((part) => part.type === 'tool_call').map((call) => `${call.name} ${call.arguments}`);
