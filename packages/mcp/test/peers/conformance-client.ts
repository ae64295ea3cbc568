// The client that the official conformance suite drives. It plays the person: it logs in when told to, and takes
// the defaults of a form.
import { createMcpManager } from '@reins/mcp';

const scenario = process.env.MCP_CONFORMANCE_SCENARIO ?? '';
const given = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}');
const oauth = {
  clientId: given.client_id,
  clientSecret: given.client_secret,
  privateKey: given.private_key_pem,
  algorithm: given.signing_algorithm,
  clientMetadataUrl: 'https://conformance-test.local/client-metadata.json',
  grant: scenario.includes('client-credentials') ? 'client_credentials' : undefined,
};
const manager = createMcpManager({ servers: { suite: { type: 'http', url: process.argv.at(-1), oauth } } });
const context = {
  signal: new AbortController().signal,
  output() {},
  askUser: async ({ options }) => (options?.includes('Continue') ? 'Continue' : ''),
};

try {
  await manager.ready();
  for (let logins = 0; ; logins++) {
    for (const tool of manager.tools()) {
      const args = tool.name.endsWith('add_numbers') ? { a: 2, b: 3 } : {};
      await tool.execute(args, context).catch(console.error);
    }
    if (manager.status()[0].state !== 'needs_auth' || logins === 2) break;
    const { url, done } = await manager.login('suite');
    await fetch(url);
    await done;
  }
  console.log(manager.status());
} finally {
  await manager.close();
}
