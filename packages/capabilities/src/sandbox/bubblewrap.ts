import { isInside } from '../paths.ts';
import type { Confinement } from './confinement.ts';

// A read-only mount still lets a command connect to a socket, and these folders are where services keep theirs.
const PRIVATE_FOLDERS = ['/tmp', '/run'];
const NEEDED_FROM_RUN = [
  '/run/systemd/resolve',
  '/run/resolvconf',
  '/run/NetworkManager/resolv.conf',
  '/run/current-system',
];

/** Mounts cover one another in order: the system, what hides the workspace's neighbours, the workspace, its exceptions. */
export function bubblewrapArguments(confinement: Confinement): string[] {
  const { workspace, directory, writable, network, guarded, hidden, anchored } = confinement;
  const mount = (kind: string) => (path: string) => [kind, path, path];
  const cover = ({ path, isDirectory }: Confinement['hidden'][number]) =>
    isDirectory ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path];
  const isInWorkspace = ({ path }: { path: string }) => isInside(workspace, path);
  return [
    ...['--die-with-parent', '--new-session', '--cap-drop', 'ALL', '--unshare-all'],
    ...(network ? ['--share-net'] : []),
    ...['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'],
    ...PRIVATE_FOLDERS.flatMap((path) => ['--tmpfs', path]),
    ...NEEDED_FROM_RUN.flatMap(mount('--ro-bind-try')),
    ...hidden.filter((entry) => !isInWorkspace(entry)).flatMap(cover),
    ...[workspace, ...anchored].flatMap(mount(writable ? '--bind' : '--ro-bind')),
    ...guarded.flatMap(mount('--ro-bind')),
    ...hidden.filter(isInWorkspace).flatMap(cover),
    ...hidden.flatMap(({ path, isDirectory }) =>
      isDirectory && !PRIVATE_FOLDERS.includes(path) ? ['--remount-ro', path] : [],
    ),
    ...['--setenv', 'TMPDIR', '/tmp', '--chdir', directory, '--'],
  ];
}
