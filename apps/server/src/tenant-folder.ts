import { join } from 'node:path';
import { ConfigError } from '@reins/core';

export const isTenantName = (name: string) => /^[A-Za-z0-9][\w.-]{0,63}$/.test(name);

export function checkTenantName(name: string): string {
  if (isTenantName(name)) return name;
  throw new ConfigError(
    `A tenant's name is 1 to 64 letters, digits, "_", "." or "-", and begins with a letter or digit.`,
  );
}

/** The tenant's tools work in `root`. `home` holds its memory and limits, and is out of their reach. */
export function foldersOf(data: string, tenant: string): { root: string; home: string } {
  // Some disks cannot tell `Acme` from `acme`.
  const folder = join(data, 'tenants', checkTenantName(tenant).replace(/[A-Z]/g, '+$&'));
  return { root: join(folder, 'files'), home: join(folder, 'home') };
}
