import { ReinsError } from '../errors.ts';
import { newId } from '../ids.ts';
import { cloneJson } from '../json.ts';
import type {
  JournalBatch,
  JournalEntry,
  SessionIndex,
  SessionInfo,
  SessionLease,
  SessionQuery,
  SessionStore,
} from '../ports/session-store.ts';

interface StoredSession {
  entries: JournalEntry[];
  index: SessionIndex;
}

// A class and not closures, since every agent without a store has one of its own.
class MemorySessionStore implements SessionStore {
  readonly #sessions = new Map<string, StoredSession>();
  /** There is none while no session is held, to keep an idle agent small. */
  #owners: Map<string, string> | undefined;

  async acquire(sessionId: string): Promise<SessionLease> {
    this.#refuseIfHeld(sessionId);
    const owner = newId('owner');
    this.#owners ??= new Map();
    this.#owners.set(sessionId, owner);
    const release = async () => {
      if (this.#owners?.get(sessionId) !== owner) return;
      this.#owners.delete(sessionId);
      if (this.#owners.size === 0) this.#owners = undefined;
    };
    return { sessionId, owner, release };
  }

  async append({ sessionId, owner }: SessionLease, { expectedSeq, entries, index }: JournalBatch): Promise<void> {
    const stored = this.#sessions.get(sessionId)?.entries ?? [];
    if (this.#owners?.get(sessionId) !== owner || stored.length !== expectedSeq) {
      throw new ReinsError('session_conflict', `Another owner has taken over the session ${sessionId}.`);
    }
    for (const entry of entries) stored.push(entry);
    if (stored.length) this.#sessions.set(sessionId, { entries: stored, index });
  }

  async read(sessionId: string, { after = 0, limit = Number.POSITIVE_INFINITY } = {}): Promise<JournalEntry[]> {
    return cloneJson(this.#sessions.get(sessionId)?.entries.slice(after, after + limit) ?? []);
  }

  async info(sessionId: string): Promise<SessionInfo | undefined> {
    return this.#sessions.has(sessionId) ? this.#describe(sessionId) : undefined;
  }

  async list({ prefix = '', status, after, limit }: SessionQuery = {}): Promise<SessionInfo[]> {
    return [...this.#sessions.keys()]
      .filter((id) => id.startsWith(prefix) && (after === undefined || id > after))
      .sort()
      .map((id) => this.#describe(id))
      .filter((info) => !status || info.status === status)
      .slice(0, limit);
  }

  async pending({ limit, ...query }: SessionQuery = {}): Promise<SessionInfo[]> {
    const sessions = await this.list(query);
    return sessions
      .filter((info) => info.approvals.length + info.writes.length + info.startedWrites.length)
      .slice(0, limit);
  }

  async delete(sessionId: string): Promise<void> {
    this.#refuseIfHeld(sessionId);
    this.#sessions.delete(sessionId);
  }

  #describe(sessionId: string): SessionInfo {
    const { entries, index } = this.#sessions.get(sessionId) as StoredSession;
    const [createdAt, updatedAt] = [entries[0]?.time ?? 0, entries.at(-1)?.time ?? 0];
    return {
      ...cloneJson(index),
      sessionId,
      seq: entries.length,
      createdAt,
      updatedAt,
      held: this.#owners?.has(sessionId) ?? false,
    };
  }

  #refuseIfHeld(sessionId: string): void {
    if (!this.#owners?.has(sessionId)) return;
    throw new ReinsError(
      'session_conflict',
      `Another run holds the session ${sessionId}. Try again when it has ended.`,
    );
  }
}

/** Sessions that last as long as the process. Agents that share the store share its sessions. */
export function inMemorySessionStore(): SessionStore {
  return new MemorySessionStore();
}
