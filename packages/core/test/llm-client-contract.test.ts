import { ModelError } from '@reins/core';
import { llmClientContract } from '@reins/core/testing';
import { expect, test } from 'vitest';

/** A client with no wire: it acts the staged replies out. `spoil` wraps its `generate`. */
const stage =
  (spoil = (generate) => generate) =>
  (replies, apiKey) => {
    const requests = [];
    async function generate(request) {
      request.signal.throwIfAborted();
      const reply = replies[requests.length] ?? replies.at(-1);
      requests.push(JSON.stringify([request.system, request.tools, request.messages, request.reminder]));
      if (reply.refusal === 'authentication') throw new ModelError('provider_authentication_failed', 'Bad key.');
      if (reply.refusal) throw new ModelError('context_window_exceeded', 'Too long.');
      for (const piece of reply.text) request.onText(piece);
      request.signal.throwIfAborted();
      if (reply.ending === 'broken') {
        request.onRetry({ attempt: 1, delayMs: 0, code: 'provider_stream_broken', message: 'Broken.' });
        return generate(request);
      }
      const calls = reply.calls.map((call) => ({
        ...call,
        type: 'tool_call',
        arguments: JSON.stringify(call.arguments),
      }));
      return {
        content: [{ type: 'text', text: reply.text.join('') }, ...calls],
        finish: reply.ending,
        usage: reply.usage,
      };
    }
    return {
      client: { provider: 'p', model: 'm', origin: 'p m', generate: spoil(generate, apiKey) },
      requests: () => requests,
    };
  };

for (const { name, run } of llmClientContract(stage())) test(`a sound client ${name}`, run);

const withRequest = (change) => (generate) => (request) => generate({ ...request, ...change });
const withReply = (change) => (generate) => async (request) => ({ ...(await generate(request)), ...change });
const withError = (change) => (generate, apiKey) => (request) =>
  generate(request).catch((error) => Promise.reject(change(error, apiKey)));

test.for([
  ['streams nothing', withRequest({ onText() {} }), 'streams text'],
  ['drops the reminder', withRequest({ reminder: undefined }), 'sends all of the request'],
  ['retries without saying so', withRequest({ onRetry() {} }), 'broken stream'],
  ['ignores the signal', withRequest({ signal: new AbortController().signal }), 'mid-stream'],
  ['makes up its usage', withReply({ usage: { inputTokens: 12, outputTokens: 3 } }), 'reports usage'],
  ['hides a cut-off', withReply({ finish: 'stop' }), 'cut off'],
  ['leaks the key', withError((error, key) => new ModelError(error.code, `Bad key ${key}.`)), 'refused key'],
  ['throws plain errors', withError((error) => new Error(error.message)), 'overflow'],
])('the kit fails a client that %s', async ([, spoil, caseName]) => {
  const { run } = llmClientContract(stage(spoil)).find(({ name }) => name.includes(caseName));
  await expect(run()).rejects.toThrow('Contract broken');
});
