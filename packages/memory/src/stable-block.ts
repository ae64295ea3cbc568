import { type ExtensionSession, isRecord } from '@reins/core';
import type { MemoryManager } from './manager.ts';
import { untrustedIn } from './marks.ts';
import { isAmong, stableBlock } from './prompt.ts';
import type { MemoryRecord } from './store.ts';

const STATE_NAME = 'memory';
const STATE_VERSION = 1;

type Source = Pick<MemoryRecord, 'id' | 'scope' | 'keyNormalized' | 'updatedAt'>;

/** Memory's part of a session's system prompt. It is journalled, since a prompt that changes misses the provider's cache. */
export interface SessionBlock {
  text: string;
  sources: Source[];
  untrusted: string[];
  /** Standing records that were saved or changed after the block was made. */
  newer: MemoryRecord[];
  isJournalled: boolean;
}

/** The block that the session already has, unless one of its records has been erased. Otherwise a new one. */
export async function loadBlock(
  manager: MemoryManager,
  session: ExtensionSession,
  onFault: (message: string) => void,
): Promise<SessionBlock> {
  const { text = '', records } = await stableBlock(manager, onFault);
  const state = session.state(STATE_NAME);
  if (isRecord(state) && state.version === STATE_VERSION) {
    const kept = state as unknown as Pick<SessionBlock, 'text' | 'sources' | 'untrusted'>;
    const isThere = async ({ id, scope, keyNormalized }: Source) =>
      records.some((record) => record.id === id) ||
      (await manager.get(keyNormalized, scope).catch(() => undefined))?.id === id;
    if ((await Promise.all(kept.sources.map(isThere))).every(Boolean))
      return { ...kept, newer: records.filter((record) => !isAmong(record, kept.sources)), isJournalled: true };
  }
  const sources = records.map(({ id, scope, keyNormalized, updatedAt }) => ({ id, scope, keyNormalized, updatedAt }));
  return { text, sources, untrusted: untrustedIn(records), newer: [], isJournalled: false };
}

/** Journals the block and its marks. It must be called before the model is sent the block. */
export async function journalBlock(block: SessionBlock, session: ExtensionSession): Promise<void> {
  const { text, sources, untrusted } = block;
  if (untrusted.length) await session.markUntrusted(untrusted);
  if (block.isJournalled) return;
  await session.setState(STATE_NAME, { version: STATE_VERSION, text, sources, untrusted });
  block.isJournalled = true;
}
