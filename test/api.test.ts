import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { packages, root } from '../scripts/lib/workspace.mjs';
import { useDeclarations } from './support/declarations.ts';

const declarationsOf = useDeclarations({ comments: false });
const snapshotName = ({ folder }) => `${basename(folder)}.d.ts`;

const onePerLine = (_, indent, opening, names) =>
  [opening, ...names.split(', ').map((name) => `  ${name},`), '}'].map((line) => indent + line).join('\n');

test.each(packages)('$name matches api/; if the change is meant, run `pnpm run api`', async (part) => {
  const api = (await declarationsOf(part)).replace(/^( *)(export (?:type )?\{) (.+) \}/gm, onePerLine);
  await expect(`${api.trim()}\n`).toMatchFileSnapshot(join(root, 'api', snapshotName(part)));
});

test('api/ holds no package that is gone', () => {
  expect(packages.map(snapshotName)).toEqual(expect.arrayContaining(readdirSync(join(root, 'api'))));
});
