// The server's transport defers every approval and question, and a person answers over HTTP. So that the kit's own
// agent can use it, an agent on the server repeats each call and question, and reports what came back.
import { Agent, textOf, tool } from '@reins/core';
import { scriptedClient, transportContract } from '@reins/core/testing';
import { expect, test } from 'vitest';
import { startServer } from './support/harness.ts';

const parameters = { type: 'object' };

async function transportThroughServer(farEnd) {
  const [relaying, relayed] = [Promise.withResolvers(), Promise.withResolvers()];
  const ran = [];
  const tools = [
    tool({ name: 'send', description: 'Sends.', parameters, sideEffect: true, execute: (args) => ran.push(args) }),
    tool({ name: 'ask', description: 'Asks.', parameters, execute: (question, { askUser }) => askUser(question) }),
  ];
  const repeat = ({ messages }) => {
    const { role, content } = messages.at(-1);
    return role === 'user' ? { calls: [JSON.parse(textOf(content))] } : textOf(content);
  };
  function openAgent(wiring) {
    if (!wiring.sessionId.endsWith('events')) return new Agent({ ...wiring, tools, llmClient: scriptedClient(repeat) });
    // This agent's own events are dropped. The kit's take their place while its run is under way.
    const llmClient = scriptedClient(() => relaying.resolve(wiring.transport) ?? relayed.promise);
    return new Agent({ ...wiring, transport: {}, llmClient });
  }
  const { client } = await startServer({ openAgent, questions: true });
  await client.post('/v1/sessions', { id: 'events' });
  const stream = await client.follow('/v1/sessions/events');
  await client.start('/v1/sessions/events', 'Relay.');
  const server = await relaying.promise;
  const call = async (name, args) => client.run(await client.session(), JSON.stringify({ name, arguments: args }));
  let sent = Promise.resolve();

  return {
    emit(event) {
      sent = sent.then(async () => {
        server.emit(event);
        if (event.type === 'turn_end') relayed.resolve('Done.');
        // Pieces of text that come together would be joined, so each is read before the next is sent.
        if (event.type === 'text_delta' || event.type === 'turn_end') {
          for (const arrived of await stream.upTo(event.type)) farEnd.onEvent(arrived);
        }
      });
    },
    async confirmTool({ name, arguments: args }) {
      await call(name, args);
      const [approval] = await client.approvals();
      const decision = await farEnd.confirmTool(approval);
      if (decision === 'defer') return (await client.approvals()).length ? 'defer' : false;
      await client.answer(approval.id, typeof decision === 'object' ? decision : { approve: decision });
      return ran.length > 0 && { approve: true, arguments: ran[0] };
    },
    async askUser(asked) {
      await call('ask', { question: asked.question });
      const [{ id, question }] = (await client.get('/v1/questions')).body.questions;
      const answer = await farEnd.askUser(question);
      return answer && (await client.post(`/v1/questions/${id}?wait=true`, { answer })).body.output;
    },
  };
}

// The API has no way to answer at the iteration cap. The last test holds what happens instead.
const cases = transportContract(transportThroughServer).filter(({ name }) => !name.includes('iteration cap'));
// The kit gives its events one second to arrive, which a loaded machine may not manage.
for (const { name, run } of cases) test(`the server's transport ${name}`, { retry: 2 }, run);

test('a run stops at the iteration cap', async () => {
  const { client } = await startServer({ agent: { limits: { maxIterations: 1 } } });
  expect((await client.run(await client.session(), 'read')).reason).toBe('max_iterations');
});
