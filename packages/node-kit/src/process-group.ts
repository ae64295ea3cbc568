import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 20;

function signalGroup(leader: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-leader, signal);
  } catch {
    return false;
  }
}

/** Ends the group of a child that was spawned with `detached: true`: TERM, and KILL for what is left after `graceMs`. */
export async function endProcessGroup(leader: number, graceMs = 1000): Promise<void> {
  if (!signalGroup(leader, 'SIGTERM')) return;
  for (let waited = 0; waited < graceMs && signalGroup(leader, 0); waited += POLL_MS) await sleep(POLL_MS);
  signalGroup(leader, 'SIGKILL');
}
