import { readFileSync } from 'node:fs';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

export const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), 'utf8');

export const skill = (name, body = `The steps of ${name}.`) =>
  `---\nname: ${name}\ndescription: About ${name}.\n---\n\n${body}\n`;

export async function put(folder, files: Record<string, string | Uint8Array>) {
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content);
  }
  return folder;
}

export async function folderWith(files = {}) {
  const folder = await mkdtemp(join(tmpdir(), 'reins-skills-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  return put(folder, files);
}
