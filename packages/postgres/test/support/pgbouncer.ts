import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { hasProgram } from '../../../../test/support/programs.ts';
import { account, freePort, sql } from './postgres.ts';

const PROGRAM = '/usr/sbin/pgbouncer';
export const HAS_PGBOUNCER = hasProgram('PgBouncer', existsSync(PROGRAM));

/** Starts a real PgBouncer in front of a database, and gives the address that leads through it. */
export async function startPgBouncer(url, mode, connections) {
  const target = new URL(url);
  const database = target.pathname.slice(1);
  const [folder, port] = [mkdtempSync(join(tmpdir(), 'reins-pgbouncer-')), await freePort()];
  chmodSync(folder, 0o755);
  const settings = [
    '[databases]',
    `${database} = host=${target.hostname} port=${target.port} user=${target.username}`,
    '[pgbouncer]',
    'listen_addr = 127.0.0.1',
    `listen_port = ${port}`,
    'unix_socket_dir =',
    'auth_type = any',
    `pool_mode = ${mode}`,
    `default_pool_size = ${connections}`,
  ];
  writeFileSync(join(folder, 'pgbouncer.ini'), `${settings.join('\n')}\n`, { mode: 0o644 });
  const child = spawn(PROGRAM, ['pgbouncer.ini'], { ...account(), cwd: folder, stdio: 'ignore' });
  const exited = once(child, 'exit');
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await exited;
    rmSync(folder, { recursive: true });
  });
  const pooled = url.replace(target.host, `127.0.0.1:${port}`);
  await vi.waitFor(() => sql(pooled, 'SELECT'), { timeout: 30_000 });
  return pooled;
}
