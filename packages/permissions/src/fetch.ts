import { isIP } from 'node:net';
import type { PermissionDecision } from '@reins/core';
import { addressRanges, TOOL_NAMES } from '@reins/node-kit';
import { byPreset, byRule, bySession, type EngineSettings, fullAccess, quote } from './decisions.ts';
import { hostOf } from './hosts.ts';
import { isGuard, matches, rulesFor } from './rules.ts';

const PRIVATE_RANGES = [
  ...['0.0.0.0/8', '10.0.0.0/8', '100.64.0.0/10', '127.0.0.0/8', '169.254.0.0/16', '172.16.0.0/12', '192.168.0.0/16'],
  ...['::/96', 'fc00::/7', 'fe80::/10', 'fec0::/10'],
];

let isPrivateAddress: ((address: string) => boolean) | undefined;

const addressOf = (host: string) => (`.${host}`.endsWith('.localhost') ? '127.0.0.1' : host.replace(/^\[|\]$/g, ''));

function isPrivate(host: string): boolean {
  if (!isIP(addressOf(host))) return false;
  isPrivateAddress ??= addressRanges(PRIVATE_RANGES);
  return isPrivateAddress(addressOf(host));
}

/** Goes by the host as written. What a name resolves to is for the fetch tool to check. */
export function privateHostTest(allowCidrs: readonly string[]): (host: string) => boolean {
  if (!allowCidrs.length) return isPrivate;
  const isExempt = addressRanges(allowCidrs);
  return (host) => isPrivate(host) && !isExempt(addressOf(host));
}

export function judgeFetch(
  { mode, rules, isPrivateHost, granted }: EngineSettings,
  url: string,
  args: Record<string, unknown>,
): PermissionDecision {
  const subject = `Fetching ${quote(url)}`;
  const parsed = URL.parse(url);
  const fetched = parsed?.href ?? url;
  const rule = rulesFor(rules, TOOL_NAMES.webFetch).find((rule) =>
    matches(rule, args, { url: isGuard(rule) || fetched === `${url}/` ? [url, fetched] : [fetched] }),
  );
  if (rule) return byRule(rule, subject);
  if (mode === 'full-access') return fullAccess();
  if (isPrivateHost(hostOf(url) ?? '')) {
    return byPreset('deny', 'private-host', `${subject} would reach a loopback, private or link-local address.`);
  }
  if (granted?.wholeTool) return bySession('allow');
  return byPreset('ask', 'fetch', `${subject} sends a request to another machine.`);
}
