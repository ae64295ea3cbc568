import { expect, test } from 'vitest';
import { readManifest, root, withDependencies } from '../scripts/lib/workspace.mjs';

test("the root depends on just what the CLI's packages do, for an install from a git URL", () => {
  const needed = withDependencies('@reins/cli')
    .flatMap(({ dependencies = {} }) => Object.entries(dependencies))
    .filter(([name]) => !name.startsWith('@reins/'));
  expect(readManifest(root).dependencies).toEqual(Object.fromEntries(needed));
});
