import { readFile } from 'node:fs/promises';
import { Agent } from '@reins/core';
import { createAgentServer } from '@reins/http';
import { sqliteBackend } from '@reins/http/sqlite';
import { openapiTools } from '@reins/openapi';
import { ask, cardNumbers, createPolicy, rule, scrub } from '@reins/policy';
import { sqliteSessionStore } from '@reins/sessions';
import { llmClient } from './model.ts';
import { serviceKey } from './shop/api.ts';
import { signedIn } from './shop/people.ts';

const refunds = rule('refunds', 'createRefund', ({ args }) =>
  args.body.amount > 100 ? ask('A refund of over $100 needs a manager.', { role: 'manager' }) : ask('Is this right?'),
);
const extensions = [scrub(cardNumbers), createPolicy({ rules: [refunds] })];
const instructions = "You help a shop's customer with their orders. Look an order up before you refund it.";

export async function startAssistant(apiUrl: string, data: string) {
  const tools = await openapiTools(await readFile(new URL('shop/openapi.yaml', import.meta.url), 'utf8'), {
    baseUrl: apiUrl,
    headers: ({ user }) => ({ Authorization: `Bearer ${serviceKey}`, 'X-Customer': user }),
    idempotencyHeader: 'Idempotency-Key',
  });
  return createAgentServer({
    backend: { ...sqliteBackend(`${data}/server.db`), sessionStore: sqliteSessionStore(`${data}/sessions.db`) },
    authenticate: signedIn,
    openAgent: (wiring) =>
      new Agent({ ...wiring, llmClient, tools, instructions, extensions: [...wiring.extensions, ...extensions] }),
    logger: console,
  });
}
