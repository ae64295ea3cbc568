// An MCP server written by hand, so that it can misbehave. Its one argument is JSON: { tools, paging, log, hang, gate }.
import { appendFileSync, existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const { tools = [{ name: 'act' }], paging, log, hang, gate } = JSON.parse(process.argv[2]);
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const note = (entry) => log && appendFileSync(log, `${JSON.stringify(entry)}\n`);
const text = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });

function page(cursor) {
  const at = Number(cursor ?? 0);
  if (paging === 'endless') return { tools: [{ name: `t${at}` }], nextCursor: String(at + 1) };
  if (paging === 'circular') return { tools: [{ name: `t${at}` }], nextCursor: '1' };
  return { tools: tools.slice(at, at + 500), nextCursor: at + 500 < tools.length ? String(at + 500) : undefined };
}

/** A call's arguments say what it does. */
function call(id, { name, arguments: args }) {
  if (args.crash) {
    console.error('out of cheese');
    process.exit(3);
  }
  if (args.addTool) {
    tools.push({ name: args.addTool });
    send({ method: 'notifications/tools/list_changed' });
  }
  if (args.form) send({ id: `form ${id}`, method: 'elicitation/create', params: args.form });
  else if (args.error) send({ id, error: args.error });
  else if (args.bytes) send({ id, result: text('x'.repeat(args.bytes)) });
  else if (!args.hang)
    send({
      id,
      result: args.result ?? text({ name, env: process.env, cwd: process.cwd(), argv: process.argv.slice(3) }),
    });
}

note({ pid: process.pid });
if (hang) {
  process.on('SIGTERM', () => {});
  setInterval(() => {}, 1000);
}
while (gate && !existsSync(gate)) await sleep(20);
console.log('A banner, which is not JSON');
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params, result } = JSON.parse(line);
  note({ method });
  if (hang === 'start') continue;
  if (method === 'initialize') {
    const serverInfo = { name: 'peer', version: '1' };
    send({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } });
  }
  if (method === 'tools/list') send({ id, result: page(params?.cursor) });
  if (method === 'tools/call') call(id, params);
  if (result) send({ id: Number(id.split(' ')[1]), result: text(result) });
}
