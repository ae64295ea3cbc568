import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/** What it calls of the tools on offer. Between them they need ripgrep, SQLite and the bundled skills. */
const CALLS = {
  add: { a: 40, b: 2 },
  search_file_content: { pattern: 'needle' },
  search_memory: { query: 'needle' },
  activate_skill: { skill_name: 'write-skill' },
};

function callEachTool({ messages, tools }) {
  const results = messages.filter(({ role }) => role === 'tool');
  if (results.length) {
    const content = JSON.stringify(Object.fromEntries(results.map((one) => [one.tool_call_id, one.content])));
    return { delta: { content }, finish_reason: 'stop' };
  }
  const calls = tools
    .map((tool) => tool.function.name)
    .filter((name) => name in CALLS)
    .map((name, index) => ({ index, id: name, function: { name, arguments: JSON.stringify(CALLS[name]) } }));
  return { delta: { tool_calls: calls }, finish_reason: 'tool_calls' };
}

/** A Chat Completions endpoint on loopback. By default it calls tools, then answers with their results as JSON, by tool name. */
export async function startModel(reply = callEachTool) {
  const server = createServer(async (request, response) => {
    const chunk = { choices: [{ index: 0, ...reply(await json(request)) }] };
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
  return { OPENAI_API_KEY: 'none', OPENAI_BASE_URL: baseUrl, OPENAI_MODEL: 'mock' };
}
