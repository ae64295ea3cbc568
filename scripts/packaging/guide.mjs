// Reads the programs and their outputs from the getting-started guide and the README, so that checks can run them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../lib/workspace.mjs';
import { startModel } from './model.mjs';

const read = (page) => readFileSync(join(root, page), 'utf8');

/** `modelUrl` takes the place of the address in the last step. */
export function guide(modelUrl) {
  const text = read('docs/getting-started.md');
  const files = [...text.matchAll(/Save\s+this\s+as\s+`(.+)`:\n\n```ts\n([\s\S]*?)^```/gm)];
  const steps = [...text.matchAll(/^```console\n\$ node (.+)\n([\s\S]*?)^```/gm)];
  const [, tarballs] = /reins-\{(.+)\}/.exec(text);
  return {
    packageNames: tarballs.split(',').map((name) => `@reins/${name}`),
    files: Object.fromEntries(files.map(([, name, code]) => [name, code])),
    steps: steps.map(([, command, output]) => ({ args: command.replace(/http:\S+/, modelUrl).split(' '), output })),
  };
}

export function readmeExample() {
  const [, code, output] = /^```ts\n([\s\S]*?)^```[\s\S]*?^```text\n([\s\S]*?)^```/m.exec(read('README.md'));
  return { code, output };
}

/** A stand-in for the guide's real model. It looks the order up, and reports the status that it was given. */
export async function startOrderModel() {
  const lookUp = { index: 0, id: 'one', function: { name: 'get_order', arguments: '{"id":"7"}' } };
  const { OPENAI_BASE_URL } = await startModel(({ messages }) => {
    const result = messages.find(({ role }) => role === 'tool');
    if (!result) return { delta: { tool_calls: [lookUp] }, finish_reason: 'tool_calls' };
    return { delta: { content: `Order 7 has been ${JSON.parse(result.content).status}.` }, finish_reason: 'stop' };
  });
  return OPENAI_BASE_URL;
}
