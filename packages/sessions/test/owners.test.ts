import { readdirSync, readFileSync, renameSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { nodeCommand, openStore, scratchPath, start } from './support/scratch.ts';

const CONFLICT = { code: 'session_conflict' };
const onLinux = test.runIf(process.platform === 'linux');

async function heldElsewhere(...quirk) {
  const path = scratchPath();
  const holder = start(nodeCommand('holder.ts', path, ...quirk));
  return { path, holder, owner: await holder.nextLine(), store: openStore(path) };
}

/** Makes an owner look as it would from another container, or after its pid has gone to somebody else. */
function changePid(path, owner, pid) {
  const renamed = owner.replace(/^\d+/, pid);
  renameSync(`${path}-owners/${owner}`, `${path}-owners/${renamed}`);
  const database = new Database(path);
  database.prepare('UPDATE leases SET owner = ?').run(renamed);
  database.close();
  return renamed;
}

test('an owner keeps its session while it lives, even stopped, and loses it the moment it dies', async () => {
  const { holder, owner, store } = await heldElsewhere();
  holder.child.kill('SIGSTOP');
  await expect(store.acquire('s')).rejects.toThrow(`held by a run in process ${holder.child.pid}`);
  expect(await store.isDead(owner)).toBe(false);
  await holder.kill();
  await store.acquire('s');
  expect(await store.isDead(owner)).toBe(true);
});

test('life and death are told apart whatever the pid says', async () => {
  const { path, holder, owner, store } = await heldElsewhere();
  const disguised = changePid(path, owner, process.pid);
  await expect(store.acquire('s')).rejects.toMatchObject(CONFLICT);
  await holder.kill();
  expect(await store.isDead(disguised)).toBe(true);
  await store.acquire('s');
});

onLinux('a zombie is dead', async () => {
  const path = scratchPath();
  const parent = start(['sh', '-c', '"$@" & exec sleep 600', 'sh', ...nodeCommand('holder.ts', path)]);
  const owner = await parent.nextLine();
  const pid = Number.parseInt(owner, 10);
  process.kill(pid, 'SIGKILL');
  const status = () => readFileSync(`/proc/${pid}/status`, 'utf8');
  await expect.poll(status, { timeout: 30_000 }).toMatch(/zombie.*Threads:\s1\n/s);
  await openStore(path).acquire('s');
});

onLinux('an owner whose lock was read or removed still lives', async () => {
  const { path, store } = await heldElsewhere('reads-its-lock');
  await expect(store.acquire('s')).rejects.toMatchObject(CONFLICT);
  rmSync(`${path}-owners`, { recursive: true });
  await expect(store.acquire('s')).rejects.toMatchObject(CONFLICT);
});

test('two stores in one process respect each other, by any path, until one closes', async () => {
  const path = scratchPath();
  const first = openStore(path);
  const { owner } = await first.acquire('s');
  symlinkSync(path, `${path}.link`);
  const second = openStore(`${path}.link`);
  await expect(second.acquire('s')).rejects.toMatchObject(CONFLICT);
  await expect(second.delete('s')).rejects.toMatchObject(CONFLICT);
  first.close();
  await second.acquire('s');
  expect(await second.isDead(owner)).toBe(false);
});

test("a dead owner's lock is cleared away, and it stays dead", async () => {
  const { path, holder, owner, store } = await heldElsewhere();
  await holder.kill();
  utimesSync(`${path}-owners/${owner}`, 0, 0);
  const lease = await store.acquire('s');
  expect(readdirSync(`${path}-owners`)).toEqual([lease.owner]);
  expect(await store.isDead(owner)).toBe(true);
});

test('processes that create one file at once, and fight for one session, lose nothing', async () => {
  const path = scratchPath();
  const racers = Array.from({ length: 4 }, () => start(nodeCommand('racer.ts', path)));
  await Promise.all(racers.map((racer) => racer.nextLine()));
  for (const { child } of racers) child.stdin.end('go');
  for (const { closed } of racers) expect(await closed).toEqual([0, null]);
  expect((await openStore(path).read('s')).map(({ seq }) => seq)).toEqual(Array.from({ length: 100 }, (_, n) => n + 1));
});
