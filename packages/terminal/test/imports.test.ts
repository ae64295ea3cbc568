import { globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

test("the terminal's imports form no circle, those of types included", () => {
  const source = join(import.meta.dirname, '../src');
  const importsOf = (file) =>
    [...readFileSync(join(source, file), 'utf8').matchAll(/ from '(\.[^']+)';/g)].map(([, path]) =>
      join(dirname(file), path),
    );
  const cleared = new Set();
  function visit(file, trail) {
    expect(trail, 'a circle of imports').not.toContain(file);
    if (!cleared.has(file)) for (const next of importsOf(file)) visit(next, [...trail, file]);
    cleared.add(file);
  }
  for (const file of globSync('**/*.ts', { cwd: source })) visit(file, []);
  expect(cleared).toContain(join('interactive', 'session.ts'));
});
