import { execFile } from 'node:child_process';
import { ToolError } from '@reins/core';
import { rgPath } from '@vscode/ripgrep';
import type { FileSystem, SearchHit, SearchQuery } from '../ports/file-system.ts';
import { isBinary, SNIFFED_BYTES } from './lines.ts';
import { ignoreUnreadable } from './walk.ts';

const FILES_AT_ONCE = 50;
const MOST_OUTPUT_BYTES = 64 * 1024 * 1024;
const HIT = /([^\0]+)\0(\d+):([^\n]*)\n/g;

/** Finds the files first, on all cores, and reads lines only from those that the query selects, in order of name. */
export async function ripgrep({ read }: FileSystem, query: SearchQuery): Promise<SearchHit[]> {
  const skips = query.skip.map((name) => `--glob=!${name}/`);
  const found = await run(query, ['--files-with-matches', '--hidden', '--no-ignore', ...skips, '--', query.path]);
  const paths = found.split('\0').filter(Boolean).sort();
  const hits: SearchHit[] = [];
  for (let start = 0; start < paths.length && hits.length < query.limit; start += FILES_AT_ONCE) {
    const selected = await textFiles(read, await query.select(paths.slice(start, start + FILES_AT_ONCE)));
    if (!selected.length) continue;
    const format = ['--with-filename', '--line-number', '--max-columns=2000', '--max-columns-preview'];
    const lines = await run(query, [
      ...format,
      '--text',
      '--threads=1',
      `--max-count=${query.limit}`,
      '--',
      ...selected,
    ]);
    for (const [, path = '', line, text = ''] of lines.matchAll(HIT)) {
      hits.push({ path, line: Number(line), text: text.replace(/\r$/, '') });
    }
  }
  return hits.slice(0, query.limit);
}

/** ripgrep searches a binary file that is named on its command line. */
async function textFiles(read: FileSystem['read'], paths: string[]): Promise<string[]> {
  const starts = await Promise.all(
    paths.map((path) => read(path, { offset: 0, length: SNIFFED_BYTES }).catch(ignoreUnreadable)),
  );
  return paths.filter((_, index) => starts[index] && !isBinary(starts[index]));
}

function run({ pattern, regex, caseSensitive, signal }: SearchQuery, rest: string[]): Promise<string> {
  const args = [
    ...['--no-config', '--no-messages', '--null', '--crlf', `--regexp=${pattern}`],
    regex ? '--engine=auto' : '--fixed-strings',
    caseSensitive ? '--case-sensitive' : '--ignore-case',
    ...rest,
  ];
  return new Promise((resolve, reject) => {
    execFile(rgPath, args, { env: {}, signal, maxBuffer: MOST_OUTPUT_BYTES }, (error, stdout, stderr) => {
      // Status 1 is no match, and 2 with no message is a file that could not be opened.
      if (!error || error.code === 1 || (error.code === 2 && !stderr)) resolve(stdout);
      else reject(error.code === 2 ? new ToolError(`The pattern cannot be used: ${stderr.trim()}`) : error);
    });
  });
}
