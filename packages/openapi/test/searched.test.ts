import { toolSearch } from '@reins/capabilities/tool-search';
import { Agent, inMemorySessionStore, readAudit } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { openapiTools } from '@reins/openapi';
import { expect, test } from 'vitest';
import { documentOf, json, jsonBody, reply, service } from './support.ts';

test("a found write waits, is left unknown and is recovered elsewhere, with its name, its key and its user's token", async () => {
  const { baseUrl, requests } = await service(reply(503), reply(503), reply(503), json({ refunded: 5 }));
  const post = { operationId: 'createRefund', requestBody: jsonBody({ type: 'number' }) };
  const sessionStore = inMemorySessionStore();
  async function open(script) {
    const headers = ({ user }) => ({ authorization: `Bearer token-of-${user}` });
    const tools = await openapiTools(documentOf({ '/refunds': { post } }), {
      baseUrl,
      headers,
      idempotencyHeader: 'Key',
    });
    const transport = { confirmTool: () => 'defer' };
    return new Agent({
      llmClient: scriptedClient(script),
      tools,
      extensions: [toolSearch()],
      sessionStore,
      sessionId: 's',
      transport,
    });
  }

  const calls = [{ name: 'call_tool', arguments: { name: 'createRefund', arguments: { body: 5 } } }];
  const { pendingApprovals } = await (await open([{ calls }])).run('Refund.', { context: { user: 'kim' } });
  expect([pendingApprovals, requests]).toMatchObject([[{ name: 'createRefund' }], []]);
  const second = await open([]);
  await second.resume({ decisions: { [pendingApprovals[0].callId]: true } });
  expect((await second.pending()).writes).toMatchObject([{ name: 'createRefund' }]);
  expect(await (await open(['Refunded.'])).resume()).toMatchObject({ status: 'completed' });

  const sent = requests.map(({ headers, body }) => [headers.key, headers.authorization, body]);
  expect(sent).toEqual(Array(4).fill([sent[0][0] ?? 'a key', 'Bearer token-of-kim', '5']));
  expect(await readAudit(sessionStore, 's')).toMatchObject([{ name: 'createRefund', outcome: 'ok' }]);
});
