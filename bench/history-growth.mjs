// Checks that CPU per step grows no faster than the request does, from a history of 100 tool steps to one of 1,000.
import { Agent, silentLogger } from '@reins/core';
import { anthropicMessages } from '@reins/provider-anthropic';
import { openaiChat, openaiResponses } from '@reins/provider-openai';
import { median, startModelServer } from './lib/harness.mjs';
import { sessionOf, sharedOptions } from './lib/reins.mjs';
import { filler, toPrompt } from './lib/script.mjs';

const [SHORT, LONG] = [100, 1000];
const STEPS = 20;
const RUNS = 7;
const parameters = { type: 'object', properties: { input: { type: 'string' } }, required: ['input'] };
const tools = [{ name: 'lookup', description: 'Looks the input up.', parameters, execute: () => filler(1024) }];

function historyOf(steps) {
  const rounds = Array.from({ length: steps }, (_, n) => [
    {
      role: 'assistant',
      content: [{ type: 'tool_call', id: `old_${n}`, name: 'lookup', arguments: { input: `${n}` } }],
    },
    {
      role: 'tool',
      callId: `old_${n}`,
      name: 'lookup',
      content: [{ type: 'text', text: filler(1024) }],
      isError: false,
    },
  ]);
  return [{ role: 'user', content: 'Begin.' }, ...rounds.flat(), { role: 'assistant', content: 'Done.' }];
}

const { server, baseUrl } = await startModelServer();
const rows = {};
for (const connect of [openaiChat, anthropicMessages, openaiResponses]) {
  let sentBytes = 0;
  const logger = { ...silentLogger, debug: (_message, { bytes }) => (sentBytes += bytes) };
  const options = sharedOptions((settings) => connect({ ...settings, logger }))({
    baseUrl,
    model: 'bench-model',
    tools,
  });

  async function perStep(history) {
    // The window is wide enough that nothing is compacted.
    const agent = new Agent({ ...options, initialMessages: historyOf(history), maxContextTokens: 10_000_000 });
    await agent.load();
    sentBytes = 0;
    const before = process.cpuUsage();
    await sessionOf(agent).run(toPrompt({ steps: STEPS - 1 }));
    const { user, system } = process.cpuUsage(before);
    await agent.close();
    return { ms: (user + system) / 1000 / STEPS, KB: sentBytes / 1000 / STEPS };
  }

  for (let run = 0; run < 20; run++) await perStep(SHORT);
  const samples = [];
  for (let run = 0; run < RUNS; run++) samples.push([await perStep(SHORT), await perStep(LONG)]);
  const growth = (unit) => {
    const [from, to] = [0, 1].map((size) => median(samples.map((pair) => pair[size][unit])));
    return { times: to / from, text: `${from.toFixed(2)} to ${to.toFixed(2)} = ${(to / from).toFixed(1)}x` };
  };
  const [cpu, request] = [growth('ms'), growth('KB')];
  rows[connect.name] = { 'cpu ms/step': cpu.text, 'KB/request': request.text, met: cpu.times <= request.times };
}
server.kill();
console.table(rows);
process.exitCode = Object.values(rows).every((row) => row.met) ? 0 : 1;
