import { fork } from 'node:child_process';
import { once } from 'node:events';

export async function startModelServer() {
  const server = fork(new URL('../model-server.mjs', import.meta.url), { stdio: ['ignore', 'pipe', 'inherit', 'ipc'] });
  return { server, baseUrl: String(await once(server.stdout, 'data')).trim() };
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
