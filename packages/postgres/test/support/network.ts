import { execFileSync } from 'node:child_process';
import { onTestFinished } from 'vitest';
import { startRelay } from './relay.ts';

const ip = (...args) => execFileSync('ip', args, { stdio: 'pipe' });
let made = 0;

function addNamespace() {
  const name = `reins-${process.pid}-${++made}`;
  try {
    ip('netns', 'add', name);
  } catch {
    return undefined;
  }
  onTestFinished(() => void ip('netns', 'delete', name));
  return name;
}

/** A cable between this machine and a namespace, on four addresses of the range that is set aside for tests. */
function addLink(namespace) {
  const block = ((process.pid * 16 + ++made) % 16_384) * 4;
  const [outer, inner] = [1, 2].map((host) => `198.18.${block >> 8}.${(block & 255) + host}`);
  const device = `reins${block}`;
  ip('link', 'add', device, 'type', 'veth', 'peer', 'name', device, 'netns', namespace);
  ip('address', 'add', `${outer}/30`, 'dev', device);
  ip('link', 'set', device, 'up');
  ip('-n', namespace, 'address', 'add', `${inner}/30`, 'dev', device);
  ip('-n', namespace, 'link', 'set', device, 'up');
  return { outer, inner, device };
}

/**
 * Places a node so that its way to the database can be cut while the rest of the world still hears from it. Where the
 * machine allows, it gets a network namespace with two cables. Elsewhere a relay on loopback stops passing bytes on.
 */
export async function isolatedPlace({ databaseUrl, worldUrl }) {
  const namespace = addNamespace();
  if (!namespace) {
    const relay = await startRelay(databaseUrl);
    return { databaseUrl: relay.url, worldUrl, cutOff: relay.freeze };
  }
  const [database, world] = [addLink(namespace), addLink(namespace)];
  return {
    launcher: [execFileSync('which', ['ip'], { encoding: 'utf8' }).trim(), 'netns', 'exec', namespace],
    host: world.inner,
    databaseUrl: (await startRelay(databaseUrl, { host: database.outer })).url,
    worldUrl: (await startRelay(worldUrl, { host: world.outer })).url,
    cutOff() {
      ip('-n', namespace, 'link', 'set', database.device, 'down');
      return () => ip('-n', namespace, 'link', 'set', database.device, 'up');
    },
  };
}
