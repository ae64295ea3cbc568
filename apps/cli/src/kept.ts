import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ConfigError, headOf, type Message, readHistory, type SessionStore } from '@reins/core';
import type { KeptConversation } from '@reins/terminal';
import type { Arguments } from './arguments.ts';

const LONGEST_TITLE = 100;
const CONVERSATIONS_RECALLED = 10;
const MESSAGES_RECALLED = 100;

const sessionsPath = (root: string) => join(root, '.reins', 'sessions.db');

export async function openSessionStore(root: string) {
  const { sqliteSessionStore } = await import('@reins/sessions');
  return sqliteSessionStore(sessionsPath(root));
}

/** Looking makes no database where there is none. */
async function readKept<Item>(root: string, read: (store: SessionStore) => Promise<Item[]>): Promise<Item[]> {
  if (!existsSync(sessionsPath(root))) return [];
  const store = await openSessionStore(root);
  return read(store).finally(() => store.close());
}

const newestFirst = async (store: SessionStore) => (await store.list()).sort((a, b) => b.updatedAt - a.updatedAt);

/** What the person wrote. Attachments are the later parts of a message. */
function typedIn(messages: readonly Message[]): string[] {
  return messages.flatMap((message) => {
    const [first] = message.role === 'user' && !message.synthetic ? message.content : [];
    return first?.type === 'text' ? first.text : [];
  });
}

export function listKept(root: string): Promise<KeptConversation[]> {
  return readKept(root, async (store) => {
    const kept: KeptConversation[] = [];
    for (const { sessionId, updatedAt } of await newestFirst(store)) {
      // One conversation that cannot be read must not hide the others. Opening it says what is wrong.
      const page = await readHistory(store, sessionId, { limit: 3 }).catch(() => undefined);
      if (page?.messages.length === 0) continue;
      const [title = '(no title)'] = typedIn(page?.messages ?? []);
      kept.push({ sessionId, updatedAt, title: headOf(title, LONGEST_TITLE).replace(/\s+/g, ' ').trim() });
    }
    return kept;
  });
}

/** The input history is read from the kept conversations, so it stores nothing that they do not. */
export function earlierInput(root: string): Promise<string[]> {
  return readKept(root, async (store) => {
    let lines: string[] = [];
    for (const { sessionId } of (await newestFirst(store)).slice(0, CONVERSATIONS_RECALLED)) {
      const { messages } = await readHistory(store, sessionId, { limit: Number.POSITIVE_INFINITY });
      lines = [...typedIn(messages), ...lines];
      if (lines.length >= MESSAGES_RECALLED) break;
    }
    return lines.slice(-MESSAGES_RECALLED);
  });
}

/** The conversation that `--continue` or `--resume ID` names. */
export async function sessionToReopen(root: string, flags: Arguments['flags']): Promise<string | undefined> {
  const { resume } = flags;
  if (!flags.continue && resume === undefined) return undefined;
  const ids = (await readKept(root, newestFirst)).map(({ sessionId }) => sessionId);
  if (!ids.length) throw new ConfigError(`No conversation has been kept in ${root}. Start one with --keep.`);
  if (flags.continue || resume === 'latest') return ids[0];
  if (!resume || ids.includes(resume)) return resume || undefined;
  throw new ConfigError(`No conversation with the id ${resume} is kept in ${root}. reins --resume lists them.`);
}
