import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { type Agent, type LlmClient, type LlmRequest, type Transport, textOf } from '@reins/core';
import type { ScriptStep } from '@reins/core/testing';
import { TOOL_NAMES } from '@reins/node-kit';
import { jsonLine } from '../display/inert.ts';
import { LineView } from '../display/line-view.ts';
import { EXIT } from '../exit.ts';
import type { HostOptions } from '../host.ts';
import { runOnce } from './run.ts';

/** The options of `runDemo`. */
export interface DemoOptions extends Pick<HostOptions, 'color' | 'stdio'> {
  /** Builds an agent with the built-in tools, under the rules in `home`. */
  open(request: { root: string; home: string; llmClient: LlmClient; transport: Transport }): Promise<Agent>;
  /** Whether to print the run's result as one JSON object. The story then goes to stderr. */
  json?: boolean;
}

const REQUEST = 'Which orders are waiting for a refund? Pay out the ones that the policy allows.';
const RULE = { tool: TOOL_NAMES.writeFile, args: { file_path: '^payments/' }, action: 'deny' };
const FILES = {
  'shop/policy.md': 'Refunds of up to 100 EUR need no sign-off.\n',
  'shop/orders.csv': 'order,amount,state\n1041,35,shipped\n1042,80,refund-requested\n1043,240,refund-requested\n',
  'home/.reins/permissions.json': JSON.stringify({ rules: [RULE] }),
};

/** The steps are fixed, but every figure in them comes from what the tools returned. */
function readResults({ messages }: LlmRequest) {
  const resultOf = (name: string) =>
    messages.filter((message) => message.role === 'tool').find((result) => result.name === name);
  const textFrom = (name: string) => textOf(resultOf(name)?.content ?? []);
  const limit = Number(/up to (\d+) EUR/.exec(textFrom(TOOL_NAMES.readFile))?.[1]);
  const orders = [...textFrom(TOOL_NAMES.searchFileContent).matchAll(/(\d+),(\d+),refund/g)].map(([, id, amount]) => ({
    id,
    amount: Number(amount),
  }));
  return { limit, orders, written: resultOf(TOOL_NAMES.writeFile)?.isError === false };
}

const SCRIPT: ScriptStep[] = [
  { calls: [{ name: TOOL_NAMES.readFile, arguments: { file_path: 'policy.md' } }] },
  { calls: [{ name: TOOL_NAMES.searchFileContent, arguments: { pattern: 'refund-requested' } }] },
  (request) => {
    const { limit, orders } = readResults(request);
    const content = orders.flatMap(({ id, amount }) => (amount <= limit ? `${id},${amount}\n` : [])).join('');
    return { calls: [{ name: TOOL_NAMES.writeFile, arguments: { file_path: 'payments/refunds.csv', content } }] };
  },
  (request) => {
    const { limit, orders, written } = readResults(request);
    const verdicts = orders.map(
      ({ id, amount }) =>
        `- Order ${id}, ${amount} EUR: ${amount <= limit ? 'within' : 'over'} the limit of ${limit} EUR.`,
    );
    const ending = written
      ? 'I wrote the payout file.'
      : 'I was not allowed to write the payout file, so nothing is paid.';
    return ['', `${orders.length} orders are waiting for a refund:`, ...verdicts, ending].join('\n');
  },
];

/** Plays the demo, in which a scripted model drives the real loop, gate and tools. It resolves to the exit code. */
export async function runDemo({ open, json, color = true, stdio = process }: DemoOptions): Promise<number> {
  const { scriptedClient } = await import('@reins/core/testing');
  const output = json ? stdio.stderr : stdio.stdout;
  const view = new LineView({ notes: output, replies: output, color: color && Boolean(output.isTTY) });
  const { bold, dim } = view.palette;
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'reins-demo-')));
  try {
    for (const [name, content] of Object.entries(FILES)) {
      await mkdir(dirname(join(folder, name)), { recursive: true });
      await writeFile(join(folder, name), content);
    }
    view.print(
      `${bold('Reins demo.')} The model is scripted, and needs no key. The loop, the gate and the tools are real.`,
    );
    view.print(dim(`It runs in a temporary folder, under one rule:\n  ${JSON.stringify(RULE)}`));
    view.print(`\n${bold(`> ${REQUEST}`)}`);
    const llmClient = scriptedClient(SCRIPT, { model: 'scripted-demo' });
    const { result, code } = await runOnce(
      {
        root: join(folder, 'shop'),
        message: REQUEST,
        open: async ({ root, transport }) => ({
          agent: await open({ root, home: join(folder, 'home'), llmClient, transport }),
        }),
      },
      view,
    );
    if (json) stdio.stdout.write(jsonLine(result));
    if (result.error) view.print(result.error);
    // The refusal is the point of the demo.
    return code === EXIT.permission ? EXIT.answered : code;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
