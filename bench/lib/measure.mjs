// One measurement: node lib/measure.mjs <contestant URL> <workload> <base URL>. Prints one JSON line.
import { Socket } from 'node:net';
import { answerDeltas, filler, fromPrompt, toPrompt } from './script.mjs';
import { workloads } from './workloads.mjs';

const RESULT_BYTES = 1024;
const [contestantUrl, workload, baseUrl] = process.argv.slice(2);

// Safety net behind the telemetry switches: a connection to anything but the model server ends the run.
const server = new URL(baseUrl);
const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  const { host, port } = args.flat()[0];
  if (host === server.hostname && String(port) === server.port) return connect.apply(this, args);
  finish({ error: `tried to connect to ${host}:${port}` });
};

function finish(result) {
  console.log(JSON.stringify(result));
  process.exit();
}

function check(what, actual, expected) {
  const show = (value) => String(value).slice(-80);
  if (actual !== expected) throw new Error(`wrong ${what}: got "${show(actual)}", expected "${show(expected)}"`);
}

const executed = { calls: 0, argChars: 0 };
const scripted = { calls: 0, argChars: 0 };

const tools = Array.from({ length: 10 }, (_, i) => ({
  name: `tool_${i}`,
  description: `Looks the input up in data source ${i} and returns the matching text.`,
  parameters: {
    type: 'object',
    properties: { input: { type: 'string' } },
    required: ['input'],
    additionalProperties: false,
  },
  async execute({ input }) {
    executed.calls++;
    executed.argChars += input.length;
    return filler(RESULT_BYTES);
  },
}));

function open(createSession) {
  const session = createSession({ baseUrl, model: 'bench-model', tools });
  let turns = 0;
  let results = 0;
  return {
    async turn(script) {
      const prompt = toPrompt(script);
      const { steps, deltas, argBytes } = fromPrompt(prompt);
      turns++;
      results += steps;
      scripted.calls += steps;
      scripted.argChars += steps * argBytes;
      let streamed = 0;
      const text = await (await session).run(prompt, (delta) => {
        streamed += delta.length;
      });
      const expected = answerDeltas(deltas, { turns, results, resultChars: results * RESULT_BYTES }).join('');
      check('final text', text, expected);
      check('count of streamed characters', streamed, expected.length);
    },
  };
}

try {
  const { createSession } = await import(contestantUrl);
  const metrics = await workloads[workload](() => open(createSession));
  check('count of tool executions', executed.calls, scripted.calls);
  check('count of argument characters', executed.argChars, scripted.argChars);
  finish({ metrics });
} catch (error) {
  console.error(error);
  finish({ error: String(error.message).slice(0, 300) });
}
