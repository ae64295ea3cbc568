import { isAbsolute } from 'node:path';
import type { ListSessionsRequest, ListSessionsResponse } from '@agentclientprotocol/sdk';
import type { Awaitable } from '@reins/core';
import { AcpError } from './errors.ts';

const PAGE_SIZE = 100;

/** A session that an editor can load. */
export interface ListedSession {
  /** The id that `session/load` takes. */
  sessionId: string;
  /** The absolute path of the session's folder. */
  cwd: string;
  /** The text that the editor lists it by. */
  title?: string;
  /** The time of its latest change, in epoch milliseconds. */
  updatedAt: number;
}

/** A function that lists the sessions of one folder, or with no `cwd` all that it knows of, in any order. */
export type ListSessions = (query: { cwd?: string }) => Awaitable<readonly ListedSession[]>;

type Place = Pick<ListedSession, 'updatedAt' | 'sessionId'>;

const newestFirst = (a: Place, b: Place) => b.updatedAt - a.updatedAt || a.sessionId.localeCompare(b.sessionId);

/** A cursor names the last session that was sent, so that one which starts between two pages shifts nothing. */
function placeOf(cursor: string): Place {
  const [, updatedAt, sessionId] = /^(\d+):(.+)$/s.exec(cursor) ?? [];
  if (!sessionId) throw new AcpError('invalidParams', 'cursor must be the nextCursor of an earlier page.');
  return { updatedAt: Number(updatedAt), sessionId };
}

export async function pageOfSessions(
  list: ListSessions,
  { cwd, cursor }: ListSessionsRequest,
): Promise<ListSessionsResponse> {
  if (cwd && !isAbsolute(cwd))
    throw new AcpError('invalidParams', `cwd must be an absolute path, and "${cwd}" is not.`);
  const after = cursor ? placeOf(cursor) : undefined;
  const rest = (await list({ cwd: cwd || undefined }))
    .filter((one) => !after || newestFirst(after, one) < 0)
    .sort(newestFirst);
  const last = rest.length > PAGE_SIZE ? rest[PAGE_SIZE - 1] : undefined;
  return {
    sessions: rest.slice(0, PAGE_SIZE).map((one) => ({ ...one, updatedAt: new Date(one.updatedAt).toISOString() })),
    nextCursor: last && `${last.updatedAt}:${last.sessionId}`,
  };
}
