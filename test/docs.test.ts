import { spawnSync } from 'node:child_process';
import { existsSync, globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Slugger from 'github-slugger';
import { marked } from 'marked';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../scripts/lib/workspace.mjs';
import { guide } from '../scripts/packaging/guide.mjs';

const PAGES = ['*.md', 'docs/*.md', '{packages,apps,examples,test}/*/README.md', '{examples,bench}/README.md'];
const pages = globSync(PAGES, { cwd: root }).sort();

const read = (page) => readFileSync(join(root, page), 'utf8');

function tokensOf(page, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(read(page)), (token) => void (types.includes(token.type) && found.push(token)));
  return found;
}

function anchorsOf(page) {
  const slugger = new Slugger();
  const plain = (token) => token.tokens?.map(plain).join('') ?? token.text;
  return tokensOf(page, 'heading').map((heading) => slugger.slug(plain(heading)));
}

/** Each block with the line of its opening fence. */
function blocksOf(page) {
  const text = read(page);
  return [...text.matchAll(/^ *```(?:ts|typescript)\b.*\r?\n([\s\S]*?)^ *```/gm)].map(({ 1: code, index }) => ({
    page,
    code,
    fence: text.slice(0, index).split('\n').length,
  }));
}

test('every ts block type-checks as a module of its own', () => {
  // Among the examples, so that their dependencies resolve.
  mkdirSync(join(root, 'examples/.cache'), { recursive: true });
  const folder = mkdtempSync(join(root, 'examples/.cache/docs-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));

  const blocks = pages.flatMap(blocksOf);
  expect(blocks.length).toBeGreaterThan(0);
  for (const [index, { code }] of blocks.entries()) writeFileSync(join(folder, `block-${index}.mts`), code);
  // The guide's steps import its other files.
  for (const [name, code] of Object.entries(guide().files)) writeFileSync(join(folder, name), code);
  const config = {
    extends: join(root, 'tsconfig.json'),
    compilerOptions: { rootDir: root, declaration: false, moduleDetection: 'force' },
    include: ['*.mts'],
    exclude: [],
  };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify(config));

  const tsc = join(root, 'node_modules/.bin/tsc');
  const { status, stdout } = spawnSync(tsc, ['--pretty', 'false'], { cwd: folder, encoding: 'utf8' });
  const report = stdout.replace(/^block-(\d+)\.mts\((\d+),\d+\)/gm, (_, index, line) => {
    const { page, fence } = blocks[index];
    return `${page}:${fence + Number(line)}`;
  });
  expect(report).toBe('');
  expect(status).toBe(0);
});

test('no ts block holds a `declare`, which would fail when it is pasted', () => {
  const declaring = pages.flatMap(blocksOf).filter(({ code }) => /^\s*declare /m.test(code));
  expect(declaring.map(({ page, fence }) => `${page}:${fence}`)).toEqual([]);
});

test('the README lists every page of the manual', () => {
  const listed = tokensOf('README.md', 'link').map(({ href }) => href);
  expect(pages.filter((page) => page.startsWith('docs/') && !listed.includes(page))).toEqual([]);
});

test.each(pages)('the relative links of %s resolve', (page) => {
  const leadsSomewhere = (href) => {
    const [path, anchor] = href.split('#').map(decodeURIComponent);
    const target = path ? join(dirname(page), path) : page;
    if (!existsSync(join(root, target))) return false;
    return !anchor || !target.endsWith('.md') || anchorsOf(target).includes(anchor);
  };
  const links = tokensOf(page, 'link', 'image').map(({ href }) => href);
  expect(links.filter((href) => !/^[a-z]+:/.test(href) && !leadsSomewhere(href))).toEqual([]);
});
