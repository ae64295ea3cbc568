import { join } from 'node:path';
import { localFileSystem } from '@reins/capabilities';
import type { SessionLease } from '@reins/core';
import type { Backend } from '@reins/http';
import { errorCode } from '@reins/node-kit';
import { foldersOf } from './tenant-folder.ts';

type Journals = Backend['sessionStore'];

const PAGE = { limit: 200, maxBytes: 1_048_576 };
/** How a result names the file that holds the rest of it. A result that only lists such files does not match. */
const NOTICE =
  /(?:result is in|output is in|output goes to) [^"]{1,1024}?tool-outputs[\\/]+(\w+_\d+_[0-9a-f]{6}\.txt)/g;

async function savedOutputsOf(journals: Journals, sessionId: string): Promise<Set<string>> {
  const names = new Set<string>();
  for (let after = 0; ; ) {
    const entries = await journals.read(sessionId, { ...PAGE, after });
    for (const entry of entries) {
      after = entry.seq;
      if (entry.type !== 'call_finished') continue;
      for (const [, name] of JSON.stringify(entry).matchAll(NOTICE)) names.add(name as string);
    }
    if (!entries.length) return names;
  }
}

/** The tenant may have replaced the folder with a file, or with a link that leads elsewhere. */
function ignoreReplacedFolder(error: unknown): void {
  if (!['ENOTDIR', 'ELOOP', 'EACCES'].includes(errorCode(error) ?? '')) throw error;
}

/** A long result is kept in a file of its tenant's. That is the session's text too, so it is erased with the journal. */
export function eraseSavedOutputsToo(journals: Journals, data: string): void {
  const deleteHeld = journals.deleteHeld?.bind(journals);
  journals.deleteHeld = async (lease: SessionLease) => {
    for (const name of await savedOutputsOf(journals, lease.sessionId)) {
      const { root } = foldersOf(data, lease.sessionId.slice(0, lease.sessionId.indexOf(':')));
      const files = localFileSystem(process.platform === 'linux' ? { confineTo: root } : {});
      await files.remove(join(root, '.reins/tool-outputs', name)).catch(ignoreReplacedFolder);
    }
    await deleteHeld?.(lease);
  };
}
