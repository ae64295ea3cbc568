import { lstatSync, readFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { ConfigError, errorMessage } from '@reins/core';
import { isMissing } from '@reins/node-kit';
import { compileRules, type PermissionRule } from './rules.ts';
import { fieldsOf, PermissionConfigError } from './validation.ts';

export interface ShellConfig {
  dialect?: 'posix';
  /** Absolute. */
  path?: string;
}

export interface PermissionConfig {
  rules: PermissionRule[];
  shell?: ShellConfig;
}

const FILE_NAME = 'permissions.json';

/** Reads `.reins/permissions.json` under the user's home. A missing file has no rules; any other fault rejects. */
export async function loadPermissionConfig(home: string): Promise<PermissionConfig> {
  return readConfig(join(home, '.reins', FILE_NAME)) ?? { rules: [] };
}

/** `userRoot` is the home folder, or the folder that holds the file. */
export function readUserRules(userRoot: string): PermissionRule[] {
  if (typeof userRoot !== 'string' || !userRoot) throw new ConfigError('userRoot must be the path of a folder.');
  return (readConfig(join(userRoot, '.reins', FILE_NAME)) ?? readConfig(join(userRoot, FILE_NAME)))?.rules ?? [];
}

function readConfig(path: string): PermissionConfig | undefined {
  if (isAbsent(path)) return undefined;
  let value: unknown;
  try {
    value = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path)));
  } catch (cause) {
    throw new PermissionConfigError(`${path} cannot be read as UTF-8 JSON: ${errorMessage(cause)}`, { cause });
  }
  const { rules = [], shell } = fieldsOf(value, ['rules', 'shell'], path);
  compileRules(rules, path);
  return { rules: rules as PermissionRule[], shell: shell === undefined ? undefined : checkShell(shell, path) };
}

/** A dangling link is not absent: somebody meant rules to be there. */
function isAbsent(path: string): boolean {
  try {
    lstatSync(path);
    return false;
  } catch (error) {
    return isMissing(error);
  }
}

function checkShell(value: unknown, file: string): ShellConfig {
  const where = `${file}, shell`;
  const { dialect, path } = fieldsOf(value, ['dialect', 'path'], where);
  if (dialect !== undefined && dialect !== 'posix') {
    throw new PermissionConfigError(`${where}: "dialect" must be "posix", the only one that rules can judge.`);
  }
  if (path !== undefined && (typeof path !== 'string' || !isAbsolute(path))) {
    throw new PermissionConfigError(`${where}: "path" must be an absolute path.`);
  }
  return { dialect, path };
}
