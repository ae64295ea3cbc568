import { globSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { expect, test } from 'vitest';

const root = resolve(import.meta.dirname, '..');
const GROUND = ['core', 'node-kit', 'provider-kit'];
const PARTS = [
  'provider-openai',
  'provider-anthropic',
  'permissions',
  'capabilities',
  'memory',
  'mcp',
  'skills',
  'subagents',
  'sessions',
  'observability',
  'transport',
];
const HOSTS = ['terminal', 'acp', 'http'];

const MAY_IMPORT = {
  core: [],
  'node-kit': ['core'],
  'provider-kit': ['core'],
  ...Object.fromEntries([...PARTS, ...HOSTS].map((name) => [name, GROUND])),
  postgres: ['core', 'memory', 'http'],
  factory: [...GROUND, ...PARTS],
  cli: [...GROUND, ...PARTS, ...HOSTS, 'factory'],
  server: [...GROUND, ...PARTS, ...HOSTS, 'factory', 'postgres'],
};

const packages = globSync('{packages,apps}/*/package.json', { cwd: root }).map((manifest) => {
  const folder = join(root, dirname(manifest));
  const { name, dependencies, peerDependencies } = JSON.parse(readFileSync(join(root, manifest), 'utf8'));
  const sources = globSync('src/**/*.ts', { cwd: folder }).map((file) => {
    const text = readFileSync(join(folder, file), 'utf8');
    const imports = [...text.matchAll(/^(?:(?:import|export) [^'\n]*|\} )from '([^']+)'|\bimport\('([^']+)'\)/gm)].map(
      (match) => match[1] ?? match[2],
    );
    return { file, text, imports };
  });
  return {
    name: name.replace('@reins/', ''),
    folder,
    declared: Object.keys({ ...dependencies, ...peerDependencies }),
    sources,
  };
});

test('every package has its place in the table', () => {
  expect(packages.map(({ name }) => name).sort()).toEqual(Object.keys(MAY_IMPORT).sort());
});

test.each(packages)('$name imports only what lies below it, and by name', ({ name, folder, declared, sources }) => {
  const named = [...declared, ...sources.flatMap(({ imports }) => imports)];
  const siblings = named.flatMap((specifier) => /^@reins\/([^/]+)/.exec(specifier)?.[1] ?? []);
  expect(siblings.filter((sibling) => !MAY_IMPORT[name].includes(sibling))).toEqual([]);
  const reached = sources.flatMap(({ file, imports }) =>
    imports.filter((path) => path.startsWith('.')).map((path) => relative(folder, join(folder, dirname(file), path))),
  );
  expect(reached.filter((path) => path.startsWith('..'))).toEqual([]);
});

test('core uses nothing of Node, and no vendor SDK', () => {
  const { sources } = packages.find(({ name }) => name === 'core');
  const outside = sources.flatMap(({ imports }) => imports).filter((specifier) => !specifier.startsWith('.'));
  expect([...new Set(outside)].sort()).toEqual(['@cfworker/json-schema', '@standard-schema/spec']);
  expect(sources.filter(({ text }) => /\bprocess\.\w|\bBuffer\b/.test(text)).map(({ file }) => file)).toEqual([]);
});

test.each(packages)('$name changes neither the environment nor the directory of its process', ({ sources }) => {
  const changesProcess =
    /process\.chdir|process\.loadEnvFile|process\.env(\.\w+|\[[^\]]+\]) *(\?\?|\|\|)?=[^=]|delete process\.env/;
  expect(sources.filter(({ text }) => changesProcess.test(text)).map(({ file }) => file)).toEqual([]);
});
