// A deterministic, stateless model server. Prints its base URL, then serves until stopped.
// The last user message is the script (lib/script.mjs): ask for `steps` tool calls, then answer.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { protocols } from './lib/protocols.mjs';
import { answerDeltas, filler, fromPrompt } from './lib/script.mjs';

const FRAGMENT_BYTES = 20;
const EVENTS_PER_WRITE = 64;

const textOf = (content) => (typeof content === 'string' ? content : content.map((part) => part.text).join(''));

/** Summarises the history; throws unless every tool call is directly followed by its result. */
function inspect(messages) {
  const seen = { prompt: '', turns: 0, results: 0, resultChars: 0, resultsThisTurn: 0 };
  const open = new Set();
  for (const message of messages) {
    if (message.role === 'tool') {
      if (!open.delete(message.tool_call_id)) throw new Error(`result ${message.tool_call_id} has no tool call`);
      seen.results++;
      seen.resultsThisTurn++;
      seen.resultChars += textOf(message.content).length;
      continue;
    }
    if (open.size) break;
    for (const call of message.tool_calls ?? []) open.add(call.id);
    if (message.role === 'user') {
      seen.prompt = textOf(message.content);
      seen.turns++;
      seen.resultsThisTurn = 0;
    }
  }
  if (open.size) throw new Error(`tool call ${[...open]} has no matching result`);
  return seen;
}

function toolCallDeltas(tools, step, argBytes) {
  const { name } = tools[step % tools.length].function;
  const args = JSON.stringify({ input: `${step} ${filler(argBytes)}`.slice(0, argBytes) }); // no two alike, so no loop guard trips
  const calls = [{ index: 0, id: `call_${step}`, type: 'function', function: { name, arguments: '' } }];
  for (let at = 0; at < args.length; at += FRAGMENT_BYTES) {
    calls.push({ index: 0, function: { arguments: args.slice(at, at + FRAGMENT_BYTES) } });
  }
  return calls.map((call) => ({ tool_calls: [call] }));
}

function reply(protocol, body) {
  const request = protocol.read(body);
  const { messages, tools, stream } = request;
  if (!stream) throw new Error('only stream: true is served');
  const seen = inspect(messages);
  const script = fromPrompt(seen.prompt);
  const wantsTool = seen.resultsThisTurn < script.steps;
  const deltas = wantsTool
    ? toolCallDeltas(tools, seen.results, script.argBytes)
    : answerDeltas(script.deltas, seen).map((content) => ({ content }));
  deltas[0].role = 'assistant';
  return { script, events: protocol.frame(deltas, request) };
}

async function handle(request, response) {
  let script, events;
  try {
    if (!protocols[request.url]) throw new Error(`unknown path ${request.url}`);
    ({ script, events } = reply(protocols[request.url], await json(request)));
  } catch ({ message }) {
    response.writeHead(400, { 'content-type': 'application/json' });
    return response.end(JSON.stringify({ error: { message, type: 'invalid_request_error' } }));
  }
  if (script.delay) await sleep(script.delay);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const batch = script.gap ? 1 : EVENTS_PER_WRITE;
  let at = 0;
  for (; at + batch < events.length && !response.destroyed; at += batch) {
    response.write(events.slice(at, at + batch).join(''));
    if (script.gap) await sleep(script.gap);
  }
  response.end(events.slice(at).join(''));
}

const server = createServer({ keepAliveTimeout: 300_000, headersTimeout: 300_000 }, handle);
server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }, () => {
  console.log(`http://127.0.0.1:${server.address().port}/v1`);
});
process.on('disconnect', () => process.exit());
