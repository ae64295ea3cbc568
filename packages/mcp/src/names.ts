import { createHash } from 'node:crypto';
import { MCP_TOOL_PREFIX } from '@reins/node-kit';

const LONGEST_NAME = 64;
const HASH_LENGTH = 8;
const KEPT_LENGTH = LONGEST_NAME - HASH_LENGTH - 1;

const safe = (text: string) => text.replace(/[^A-Za-z0-9_]/gu, '_');
const prefixOf = (server: string) => `${MCP_TOOL_PREFIX}${safe(server)}_`;
const isAscii = (text: string) => /^\p{ASCII}*$/u.test(text);

/** Whether one of the server's tools could have this name. */
export function couldOwn(server: string, alias: string): boolean {
  return alias.startsWith(prefixOf(server).slice(0, KEPT_LENGTH));
}

/** Of names that are spelt alike once they are safe, the one that keeps that spelling. */
function keepsSpelling(name: string, rivals: readonly string[]): boolean {
  return name === safe(name) || !rivals.some((rival) => rival !== name && safe(rival) === safe(name));
}

/**
 * The model's name for a server's tool. It depends on the configured servers, never on which of them are up, so an
 * approval that waits under a name cannot come to mean another server's tool.
 */
export function toolAlias(
  server: string,
  tool: string,
  siblings: { servers: readonly string[]; tools: readonly string[] },
): string {
  const plain = prefixOf(server) + safe(tool);
  const isClaimed = siblings.servers.some(
    (other) => safe(other).length > safe(server).length && plain.startsWith(prefixOf(other)),
  );
  const isUnique = !isClaimed && keepsSpelling(server, siblings.servers) && keepsSpelling(tool, siblings.tools);
  if (isUnique && plain.length <= LONGEST_NAME && isAscii(server + tool)) return plain;
  const hash = createHash('sha256')
    .update(JSON.stringify([server, tool]))
    .digest('hex');
  return `${plain.slice(0, KEPT_LENGTH)}_${hash.slice(0, HASH_LENGTH)}`;
}
