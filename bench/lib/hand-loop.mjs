// The smallest agent loop: no validation, no events. Contestants built on it differ only in transport.
import { INSTRUCTIONS, MAX_STEPS, once } from './shared.mjs';

/** `connect(baseUrl)` returns `send(request, onChunk)`, which streams one completion. */
export function handLoop(connect) {
  const setUp = once(({ baseUrl, tools }) => ({
    send: connect(baseUrl),
    byName: new Map(tools.map((tool) => [tool.name, tool])),
    specs: tools.map(({ name, description, parameters }) => ({
      type: 'function',
      function: { name, description, parameters },
    })),
  }));

  return function createSession(config) {
    const { send, byName, specs } = setUp(config);
    const messages = [{ role: 'system', content: INSTRUCTIONS }];

    async function complete(onText) {
      let text = '';
      const calls = [];
      await send({ model: config.model, stream: true, tools: specs, messages }, (chunk) => {
        const delta = chunk.choices[0]?.delta;
        if (delta?.content) {
          text += delta.content;
          onText(delta.content);
        }
        for (const { index, id, function: part } of delta?.tool_calls ?? []) {
          calls[index] ??= { id, type: 'function', function: { name: part.name, arguments: '' } };
          calls[index].function.arguments += part.arguments ?? '';
        }
      });
      return calls.length
        ? { role: 'assistant', content: text || null, tool_calls: calls }
        : { role: 'assistant', content: text };
    }

    return {
      async run(prompt, onText) {
        messages.push({ role: 'user', content: prompt });
        for (let step = 0; step < MAX_STEPS; step++) {
          const message = await complete(onText);
          messages.push(message);
          if (!message.tool_calls) return message.content;
          for (const { id, function: call } of message.tool_calls) {
            const content = await byName.get(call.name).execute(JSON.parse(call.arguments));
            messages.push({ role: 'tool', tool_call_id: id, content });
          }
        }
        throw new Error('too many steps');
      },
    };
  };
}
