import { isRecord, type PermissionQuery } from '@reins/core';
import { TOOL_NAMES } from '@reins/node-kit';
import { type Granted, quote } from './decisions.ts';
import { FILE_TOOLS, placesOf } from './files.ts';
import type { Workspace } from './workspace.ts';

/** How much an answer covers: calls like this one, commands that begin the same way, or every call of the tool. */
export type GrantScope = 'call' | 'prefix' | 'tool';

/** One way to allow a call for the rest of the session. */
export interface GrantChoice {
  /** How much it covers. */
  scope: GrantScope;
  /** What it covers, in words for the person. It may quote the model's arguments. */
  label: string;
}

/** An answer that stands for the rest of a session. */
export interface Grant extends GrantChoice {
  /** Its number, for `drop`. */
  id: number;
  /** Whether the calls that it covers are allowed or refused. */
  action: 'allow' | 'deny';
}

/** The answers that stand for the rest of one session. They are kept in memory, and none of them lifts a deny. */
export interface SessionGrants {
  /** Lists the grants that would let this call run without asking, the widest last. */
  choices(call: PermissionQuery): Promise<GrantChoice[]>;
  /** Allows calls like this one from now on. `scope` must be one of the call's `choices`. */
  add(call: PermissionQuery, scope: GrantScope): Promise<void>;
  /** Lists the session's grants, the oldest first. */
  list(): Grant[];
  /** Removes a grant, and returns whether there was one with that id. */
  drop(id: number): boolean;
  /** Removes all the session's grants. */
  dropAll(): void;
}

/** A grant that has yet to be made. A session has at most one for each `key`. */
export interface Coverage extends GrantChoice {
  key: string;
  tool?: string;
  prefix?: readonly string[];
}

export type StoredGrant = Grant & Coverage;

// An engine can outlive any number of sessions, and nothing tells it when one ends.
const MOST_SESSIONS = 10_000;

/** The grants of every session that an engine has judged. */
export class GrantStore {
  readonly #sessions = new Map<string | undefined, Map<string, StoredGrant>>();
  #lastId = 0;

  of(sessionId: string | undefined): Map<string, StoredGrant> | undefined {
    return this.#sessions.get(sessionId);
  }

  add(sessionId: string | undefined, coverage: Coverage, action: Grant['action']): void {
    const grants = this.#sessions.get(sessionId) ?? new Map();
    grants.delete(coverage.key);
    this.#sessions.delete(sessionId);
    this.#sessions.set(sessionId, grants.set(coverage.key, { ...coverage, action, id: ++this.#lastId }));
    if (this.#sessions.size > MOST_SESSIONS) this.#sessions.delete(this.#sessions.keys().next().value);
  }
}

/** What these grants add to the judging of a call to `tool`. */
export function grantedTo(tool: string, grants: readonly Coverage[]): Granted {
  return {
    wholeTool: grants.some((grant) => grant.tool === tool),
    prefixes: grants.flatMap(({ prefix }) => (prefix ? [prefix] : [])),
  };
}

export function toolCoverage(tool: string): Coverage {
  return { scope: 'tool', key: `tool ${tool}`, label: `every call of ${tool}`, tool };
}

export function prefixCoverage(prefix: readonly string[]): Coverage {
  return { scope: 'prefix', key: `prefix ${JSON.stringify(prefix)}`, label: prefixLabel([prefix]), prefix };
}

export function prefixLabel(prefixes: readonly (readonly string[])[]): string {
  return `commands that begin with ${prefixes.map((prefix) => quote(prefix.join(' '))).join(' or ')}`;
}

/** What "this call" means: the same file, the same command line, the same site, or else the same arguments. */
export async function callCoverage(workspace: Workspace, call: PermissionQuery): Promise<Coverage> {
  const [identity, label] = await identify(workspace, call);
  const key = JSON.stringify(identity, (_key, value) =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value,
  );
  return { scope: 'call', key, label };
}

async function identify(
  workspace: Workspace,
  { name, arguments: args = {} }: PermissionQuery,
): Promise<[identity: unknown[], label: string]> {
  const access = FILE_TOOLS.get(name);
  if (access && typeof args[access.argument] === 'string') {
    const paths = (await placesOf(workspace, args[access.argument])).map((place) => place.real);
    const path = quote(args[access.argument]);
    return access.kind === 'write' ? [['file edit', paths], `edits of ${path}`] : [[name, paths], `${name} on ${path}`];
  }
  if (name === TOOL_NAMES.runShellCommand && typeof args.command === 'string') {
    const command = args.command.trim();
    const identity = [name, command, args.working_directory || '.', Boolean(args.is_background)];
    return [identity, `the exact command ${quote(command)}`];
  }
  const url = name === TOOL_NAMES.webFetch ? URL.parse(args.url) : null;
  const site = url?.host && `${url.protocol}//${url.host}`;
  return site
    ? [[name, site], `fetches from ${quote(site)}`]
    : [[name, args], `${name} with ${quote(JSON.stringify(args))}`];
}
