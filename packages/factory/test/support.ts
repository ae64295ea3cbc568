import { globSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { silentLogger, textOf } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { onTestFinished } from 'vitest';

/** A project folder and a home folder, with these files. A name that begins with `~/` is in the home folder. */
export function folders(files = {}) {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'reins-factory-')));
  onTestFinished(() => rmSync(base, { recursive: true, force: true }));
  const [workingDirectory, home] = ['project', 'home'].map((name) => join(base, name));
  for (const folder of [workingDirectory, home]) mkdirSync(folder);
  for (const [name, content] of Object.entries(files))
    write(name.startsWith('~/') ? join(home, name.slice(2)) : join(workingDirectory, name), content);
  return { workingDirectory, home, env: { PATH: process.env.PATH } };
}

export function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
}

export const filesIn = (folder) =>
  globSync(['**', '.reins/**'], { cwd: folder })
    .filter((name) => name !== '.')
    .sort();
export const namesOf = (agent) => agent.tools.map(({ name }) => name);

export async function closedLater(opening) {
  const agent = await opening;
  onTestFinished(() => agent.close());
  return agent;
}

export function warningsLogger() {
  const lines = [];
  const keep = (message) => lines.push(message);
  return { ...silentLogger, lines, warn: keep, info: keep };
}

/** A model that makes these calls, and answers with their results, one to a line of JSON. */
export function calling(...calls) {
  return scriptedClient(({ messages }) => {
    const results = messages.slice(messages.findLastIndex(({ role }) => role !== 'tool') + 1);
    if (results.length) return JSON.stringify(results.map(({ content }) => textOf(content)));
    return { calls: calls.map(([name, args]) => ({ name, arguments: args })) };
  });
}

export const resultsOf = async (agent) => JSON.parse((await agent.run('Go')).output);

export const echoServer = (env = {}) => ({
  command: process.execPath,
  args: [join(import.meta.dirname, 'programs/echo-server.ts')],
  env,
  trust: true,
});

export const isAlive = (pid) => {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
};
