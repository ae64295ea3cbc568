import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { getRequestListener } from '@hono/node-server';
import { startAssistant } from './assistant.ts';
import { tokens } from './shop/people.ts';
import { site } from './shop/site.ts';

const listener = site.listen(Number(process.env.PORT ?? 3000), '127.0.0.1');
await once(listener, 'listening');
const url = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;

// The shop forgets its refunds when it stops, so the assistant starts afresh too.
const data = mkdtempSync(`${tmpdir()}/shop-assistant-`);
process.on('exit', () => rmSync(data, { recursive: true, force: true }));
const assistant = await startAssistant(`${url}/api`, data);
site.use('/agents', getRequestListener(assistant.app.fetch));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => assistant.close().then(() => process.exit()));

console.log(`The shop: ${url}\nThe console: ${url}/agents/\nThe manager's token: ${tokens.maria}`);
