import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { errorCode } from './text-file.ts';

/** The `.gitignore` of a `.reins` folder. It keeps state out of git, and leaves in what a team writes by hand. */
export const STATE_GITIGNORE = `*
!settings.json
!mcp.json
!skills_config.json
!agents/
!agents/**
!skills/
!skills/**
`;

/** Makes a folder that only the user can enter. Inside a `.reins` folder, it sees to the `.gitignore` there too. */
export function ensureStateDirectory(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  const segments = resolve(path).split(sep);
  const depth = segments.lastIndexOf('.reins');
  if (depth < 0) return;
  try {
    writeFileSync(join(segments.slice(0, depth + 1).join(sep), '.gitignore'), STATE_GITIGNORE, {
      flag: 'wx',
      mode: 0o600,
    });
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  }
}
