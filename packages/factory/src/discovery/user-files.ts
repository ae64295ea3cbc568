import { existsSync, lstatSync } from 'node:fs';
import type { SandboxPolicy } from '@reins/capabilities';
import { errorMessage } from '@reins/core';
import { isMissing } from '@reins/node-kit';
import type { PermissionConfig } from '@reins/permissions';
import { type Places, statePath } from '../build-context.ts';
import { foldersFromRepositoryRoot } from '../instructions.ts';
import type { EnvironmentOptions } from '../options.ts';
import type { Found, Warn } from './setting-list.ts';

/** The files that only the user may have, each with the reason that a project's copy never loads. */
const USER_ONLY = {
  'permissions.json': 'a project cannot grant itself anything. Rules go in ~/.reins/permissions.json',
  'sandbox.json': 'a project cannot choose its own sandbox. The sandbox is set in ~/.reins/sandbox.json',
};
const PROJECT_FILES = ['settings.json', 'mcp.json', 'agents', 'skills'];

/** Warns of files that somebody wrote for Reins, in places where it does not read them. */
export function warnOfUnreadFiles({ root, home }: Places, warn: Warn): void {
  for (const [name, reason] of Object.entries(USER_ONLY)) {
    const path = statePath(root, name);
    if (root !== home && existsSync(path)) warn(`${path} is never loaded, since ${reason}.`);
  }
  for (const folder of foldersFromRepositoryRoot(root).filter((folder) => folder !== root && folder !== home)) {
    const unread = PROJECT_FILES.filter((name) => existsSync(statePath(folder, name)));
    if (!unread.length) continue;
    warn(`${statePath(folder, '')} has ${unread.join(', ')}, which Reins reads only when it starts in ${folder}.`);
  }
}

export async function readPermissions(
  { permissionEngine }: EnvironmentOptions,
  { home }: Places,
  warn: Warn,
): Promise<PermissionConfig> {
  const { loadPermissionConfig } = await import('@reins/permissions');
  if (!permissionEngine) return loadPermissionConfig(home);
  // The host's engine replaces the rules, so only the file's choice of shell is left to use.
  const config = await loadPermissionConfig(home).catch((error) => warn(`${errorMessage(error)} It was ignored.`));
  return { rules: [], shell: config?.shell };
}

export async function readSandbox({ home, root }: Places): Promise<Found<SandboxPolicy | null> | undefined> {
  try {
    lstatSync(statePath(home, 'sandbox.json'));
  } catch (error) {
    // Any other fault is for the loader, which then refuses commands.
    if (isMissing(error)) return undefined;
  }
  const { loadSandboxPolicy } = await import('@reins/capabilities');
  const value = (await loadSandboxPolicy({ home, root })) ?? null;
  return { value, source: '~/.reins/sandbox.json', layer: 'user settings' };
}

export function describeSandbox(policy: SandboxPolicy | null | undefined): string {
  return policy ? `on (${policy.description})` : 'off';
}
