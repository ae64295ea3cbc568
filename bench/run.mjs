// Runs every contestant on every workload, interleaved, each time in a fresh process. See README.md.
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs, promisify } from 'node:util';
import { median, startModelServer } from './lib/harness.mjs';
import { workloads } from './lib/workloads.mjs';

// The child gets only this environment: no keys, no proxies, all tracing and telemetry off.
const CHILD_ENV = {
  NODE_ENV: 'production',
  DO_NOT_TRACK: '1',
  LANGSMITH_TRACING: 'false',
  MASTRA_OFFLINE: '1',
  MASTRA_TELEMETRY_DISABLED: '1',
  OPENAI_AGENTS_DISABLE_TRACING: '1',
  OTEL_SDK_DISABLED: 'true',
};
const timeoutSeconds = (workload) => (workload === 'bigargs' ? 60 : 180);
const here = (...parts) => join(import.meta.dirname, ...parts);

function fail(message) {
  console.error(message);
  process.exit(2);
}

function select(known, list) {
  const names = list?.split(',') ?? known;
  for (const name of names) if (!known.includes(name)) fail(`unknown name "${name}"; choose from ${known.join(', ')}`);
  return names;
}

async function measure(path, workload, baseUrl) {
  const flags = workload === 'idle' ? ['--expose-gc'] : [];
  const args = [...flags, here('lib/measure.mjs'), pathToFileURL(path).href, workload, baseUrl];
  const limits = {
    env: CHILD_ENV,
    timeout: timeoutSeconds(workload) * 1000,
    killSignal: 'SIGKILL',
    maxBuffer: 2 ** 26,
  };
  try {
    const { stdout } = await promisify(execFile)(process.execPath, args, limits);
    return JSON.parse(stdout.trim().split('\n').at(-1));
  } catch (error) {
    if (error.killed) return { error: `over ${timeoutSeconds(workload)} s`, timedOut: true };
    return { error: `crashed: ${(error.stderr ?? error.message).slice(-300)}` };
  }
}

function summarise(runs) {
  const failure = runs.find((run) => run.error);
  if (failure) return failure;
  const metrics = Object.keys(runs[0].metrics).map((metric) => {
    const samples = runs.map((run) => run.metrics[metric]);
    return [metric, { median: median(samples), samples }];
  });
  return { metrics: Object.fromEntries(metrics) };
}

function printTables(results) {
  const short = (value) => Number(value.toPrecision(3));
  for (const [workload, byName] of Object.entries(results)) {
    const rows = Object.entries(byName).map(([name, { error, metrics = {} }]) => {
      const row = error ? { error } : {};
      for (const [metric, { median, samples }] of Object.entries(metrics)) {
        const floor = byName.floor?.metrics?.[metric].median;
        const ratio = floor ? ` = ${short(median / floor)}x floor` : '';
        row[metric] = `${short(median)} (${short(Math.min(...samples))}-${short(Math.max(...samples))})${ratio}`;
      }
      return [name, row];
    });
    console.log(`\n${workload}: median (min-max)`);
    console.table(Object.fromEntries(rows));
  }
}

const { values: options } = parseArgs({
  options: {
    with: { type: 'string', multiple: true, default: [] },
    only: { type: 'string' },
    workloads: { type: 'string' },
    runs: { type: 'string', default: '3' },
    json: { type: 'boolean' },
  },
});
const rounds = Number(options.runs);
if (!Number.isInteger(rounds) || rounds < 1) fail('--runs must be a positive integer');
if (Number.parseInt(process.versions.node, 10) < 24) fail('Node 24 or later is required');

const nameOf = (path) => basename(path).replace(/\.\w+$/, '');
const builtIn = readdirSync(here('contestants')).map((file) => here('contestants', file));
const paths = Object.fromEntries([...builtIn, ...options.with].map((path) => [nameOf(path), path]));
if (Object.keys(paths).length < builtIn.length + options.with.length) fail('two contestants have the same file name');
const names = [...new Set([...select(Object.keys(paths), options.only), ...options.with.map(nameOf)])];
const chosen = select(Object.keys(workloads), options.workloads);

const { server, baseUrl } = await startModelServer();
const results = {};
for (const workload of chosen) {
  const runs = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const name of round % 2 ? names.toReversed() : names) {
      if (runs[name].some((run) => run.error)) continue;
      const run = await measure(paths[name], workload, baseUrl);
      runs[name].push(run);
      console.error(`${workload} ${round + 1}/${rounds} ${name} ${JSON.stringify(run)}`);
    }
  }
  results[workload] = Object.fromEntries(names.map((name) => [name, summarise(runs[name])]));
}
server.kill();

const { dependencies: versions } = JSON.parse(readFileSync(here('package.json')));
if (options.json) console.log(JSON.stringify({ node: process.version, versions, results }, null, 2));
else printTables(results);
const failed = Object.values(results)
  .flatMap(Object.values)
  .some((result) => result.error && !result.timedOut);
process.exitCode = failed ? 1 : 0;
