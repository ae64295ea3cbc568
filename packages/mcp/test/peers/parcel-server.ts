// A server on the official SDK for revision 2026-07-28. Run as a program, it serves stdio, and its argument is `legacy`.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import {
  acceptedContent,
  createMcpHandler,
  fromJsonSchema,
  inputRequired,
  McpServer,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

const say = (words) => ({ content: [{ type: 'text', text: words }] });

function parcels(seen) {
  const server = new McpServer({ name: 'parcels', version: '1' }, { capabilities: { tools: { listChanged: true } } });
  const reads = { annotations: { readOnlyHint: true } };
  const askDay = (context) => {
    const day = acceptedContent(context.mcpReq.inputResponses, 'when')?.day;
    if (day || context.mcpReq.inputResponses) return say(day ? `Booked for ${day}.` : 'Not booked.');
    const requestedSchema = { type: 'object', properties: { day: { type: 'string' } }, required: ['day'] };
    return inputRequired({ inputRequests: { when: inputRequired.elicit({ message: 'When?', requestedSchema }) } });
  };
  server.registerTool('book', {}, askDay);
  server.registerTool('quote', reads, askDay);
  server.registerTool('find', reads, () => ({
    ...say('Found 2 parcels.'),
    structuredContent: { parcels: [{ id: JSON.rawJSON('1234567890123456789') }, { id: 2 }] },
  }));
  const region = { type: 'object', properties: { region: { type: 'string', 'x-mcp-header': 'Region' } } };
  server.registerTool('route', { inputSchema: fromJsonSchema(region) }, (args) => say(`Routed to ${args.region}.`));
  server.registerTool('hang', {}, async ({ mcpReq }) => {
    await mcpReq.notify({
      method: 'notifications/progress',
      params: { progressToken: mcpReq._meta.progressToken, progress: 1 },
    });
    seen.hanging++;
    await once(mcpReq.signal, 'abort');
    seen.cancelled++;
    return say('Too late.');
  });
  for (const name of seen.moreTools) server.registerTool(name, {}, () => say('More.'));
  server.registerResource('rates', 'parcels://rates', {}, (uri) => ({
    contents: [{ uri: uri.href, text: '5 a kilo' }],
  }));
  return server;
}

const newRecord = () => ({ hanging: 0, cancelled: 0, moreTools: [], methods: [] });

/** `guard(request, body, response)` may answer a request itself, and then returns something. */
export async function parcelsOverHttp({ guard, ...options }) {
  const seen = newRecord();
  const handler = createMcpHandler(() => parcels(seen), options);
  const server = createServer(async (request, response) => {
    const body = (await text(request)) || undefined;
    if (guard?.(request, body, response)) return;
    seen.methods.push(body && JSON.parse(body).method);
    const gone = new AbortController();
    response.on('close', () => gone.abort());
    const { method, headers } = request;
    const answer = await handler.fetch(
      new Request(`http://127.0.0.1${request.url}`, { method, headers, body, signal: gone.signal }),
    );
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).flushHeaders();
    await pipeline(answer.body ? Readable.fromWeb(answer.body) : [], response).catch(() => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    seen,
    url: `http://127.0.0.1:${server.address().port}/mcp`,
    announce: () => handler.notify.toolsChanged(),
    dropConnections: () => server.closeAllConnections(),
    stop: () => server.close().closeAllConnections(),
  };
}

if (process.argv[1] === import.meta.filename) serveStdio(() => parcels(newRecord()), { legacy: process.argv[2] });
