// The manual's set-ups, as they are printed.
import { globSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildFromEnvironment } from '@reins/factory';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../../scripts/lib/workspace.mjs';
import { ANTHROPIC_MODELS, gptVersion, OPENAI_MODELS } from './model-lists.mjs';
import { strictEndpoint } from './strict-endpoint.mjs';

const PAGES = ['*.md', 'docs/*.md', '{packages,apps,examples}/*/README.md'];
const MODEL_NAME = /\b(?:gpt-\d(?:[\w.-]*\w)?|claude-(?:\d|opus|sonnet|haiku|fable|mythos)[\w-]*)/g;

const codeIn = (page) =>
  Array.from(readFileSync(join(root, page), 'utf8').matchAll(/^ *```\w*\n([\s\S]*?)^ *```/gm), ([, code]) => code);

test("every model that an example names is a current one in its SDK's list", () => {
  // OpenAI's list keeps retired models, so only its newest generation counts.
  const generation = Math.floor(Math.max(...OPENAI_MODELS.map(gptVersion)));
  const current = [...ANTHROPIC_MODELS, ...OPENAI_MODELS.filter((name) => gptVersion(name) >= generation)];
  const named = globSync(PAGES, { cwd: root }).flatMap((page) =>
    (codeIn(page).join('').match(MODEL_NAME) ?? []).map((name) => ({ page, name })),
  );
  expect(named.length).toBeGreaterThan(0);
  expect(named.filter(({ name }) => !current.includes(name))).toEqual([]);
});

const todos = (status) => ({ name: 'todo_write', arguments: { todos: [{ content: 'Read the notes', status }] } });
const read = (n) => ({ name: 'read_file', arguments: { file_path: `note-${n}.txt` } });

test.for(['OpenAI', 'Anthropic'])('the %s set-up completes a ten-step turn with no refused request', async (vendor) => {
  const calls = [todos('pending'), ...[0, 1, 2].map(read), todos('in_progress'), ...[3, 4, 5, 6].map(read)];
  const stage = await strictEndpoint(calls.map((call) => ({ calls: [call] })));
  const sections = codeIn('docs/configuration.md').flatMap((code) => code.split(/^(?=# (?:OpenAI|Anthropic)\n)/m));
  const setUp = sections.find((section) => section.startsWith(`# ${vendor}\n`));

  const folder = mkdtempSync(join(tmpdir(), 'reins-set-up-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(
    join(folder, '.env'),
    setUp.replace(/https:\/\/[^/\s]+/g, stage.origin).replace('=...', '=test-key-1234'),
  );
  for (let n = 0; n < 7; n++) writeFileSync(join(folder, `note-${n}.txt`), `This is note ${n}.`);
  await using agent = await buildFromEnvironment({ workingDirectory: folder, home: join(folder, 'home'), env: {} });

  expect(await agent.run('Read my notes.')).toMatchObject({ status: 'completed', output: 'done', modelCalls: 10 });
  expect(await agent.run('Thanks.')).toMatchObject({ status: 'completed' });
  expect(stage.refusals).toEqual([]);
  expect(stage.requests.slice(1)).toMatchObject(
    Array.from({ length: 10 }, (_, n) => ({ grew: true, cached: true, thinking: n + 1 })),
  );
  expect(JSON.stringify(stage.requests.at(-1).body)).toContain('This is note 6.');
});
