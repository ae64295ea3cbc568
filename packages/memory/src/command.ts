import type { Command, ExtensionSession } from '@reins/core';
import type { MemoryManager } from './manager.ts';
import { describeRecord } from './prompt.ts';
import { MEMORY_SCOPES, type MemoryScope } from './store.ts';

const USAGE = 'list [user|project] | search TEXT | delete [user|project] KEY | clear user|project|all';
const MOST_LISTED = 100;

const asScope = (word: string | undefined) => MEMORY_SCOPES.find((scope) => scope === word);
const wordsOf = (args: string) => args.split(/\s+/).filter(Boolean);

async function list(manager: MemoryManager, scope: MemoryScope | undefined): Promise<string> {
  const faults: string[] = [];
  const records = await manager.list({ scope, limit: MOST_LISTED + 1, onFault: (fault) => faults.push(fault) });
  const lines = records.slice(0, MOST_LISTED).map((record) => describeRecord(record));
  if (records.length > MOST_LISTED) lines.push(`These are the newest ${MOST_LISTED}. /memory search finds the rest.`);
  return [...lines, ...faults].join('\n') || 'Nothing is saved.';
}

async function search(manager: MemoryManager, text: string): Promise<string> {
  const faults: string[] = [];
  const hits = await manager.search(text, { onFault: (fault) => faults.push(fault) });
  return [...hits.map((record) => describeRecord(record)), ...faults].join('\n') || 'Nothing in memory matches.';
}

async function remove(manager: MemoryManager, words: string[]): Promise<string> {
  const only = words.length > 1 ? asScope(words[0]) : undefined;
  const key = words.slice(only ? 1 : 0).join(' ');
  const found = await Promise.all((only ? [only] : MEMORY_SCOPES).map((scope) => manager.get(key, scope)));
  const [record, other] = found.filter((candidate) => candidate !== undefined);
  if (!record) return `Nothing is saved under ${key}.`;
  if (other) return `Both scopes have ${key}. Say which: /memory delete user ${key}, or /memory delete project ${key}.`;
  await manager.delete(key, record.scope);
  return `Erased ${record.keyNormalized} from ${record.scope} memory.`;
}

async function clear(manager: MemoryManager, target: string): Promise<string> {
  if (target !== 'all' && !asScope(target)) return 'Say what to erase for good: /memory clear user, project or all.';
  const count = await manager.clear(asScope(target));
  return `Erased ${count} ${count === 1 ? 'record' : 'records'}.`;
}

export function memoryCommand(
  manager: MemoryManager,
  afterErasing: (session: ExtensionSession) => Promise<void>,
): Command {
  return {
    name: 'memory',
    description: 'Lists, searches and erases saved memory.',
    usage: USAGE,
    readOnly: (args) => !['delete', 'clear'].includes(wordsOf(args)[0] ?? ''),
    async run(args, session) {
      const [action = 'list', ...words] = wordsOf(args);
      const rest = words.join(' ');
      if (action === 'list' && (!rest || asScope(rest))) return list(manager, asScope(rest));
      if (action === 'search' && rest) return search(manager, rest);
      if (action === 'delete' && rest) return remove(manager, words).finally(() => afterErasing(session));
      if (action === 'clear') return clear(manager, rest).finally(() => afterErasing(session));
      return `Usage: /memory ${USAGE}`;
    },
  };
}
