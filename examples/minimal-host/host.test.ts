import { expect, test } from 'vitest';
import { CHAT, endpoint } from '../../test/wire/endpoint.mjs';
import { chat } from '../../test/wire/frames.mjs';
import { answer } from './host.ts';

test('it answers from its tool', async () => {
  const { origin } = await endpoint(CHAT, [
    chat.calls([chat.fragment(chat.call(0, 'c1', 'stock', '{"item":"bolts"}'))]),
    (response, { messages }) => chat.text(`We have ${JSON.parse(messages.at(-1).content).count}.`)(response),
  ]);
  let streamed = '';
  const result = await answer(
    'Any bolts?',
    { apiKey: '', baseUrl: `${origin}/v1`, model: 'm' },
    (text) => (streamed += text),
  );
  expect([result.output, streamed]).toEqual(['We have 120.', 'We have 120.']);
});
