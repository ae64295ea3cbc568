import { isInside } from '../paths.ts';
import type { Confinement } from './confinement.ts';

/** Arguments for macOS's `sandbox-exec`. The last rule that matches wins. Paths go in as parameters, never as text. */
export function seatbeltArguments({ workspace, writable, network, guarded, hidden, anchored }: Confinement): string[] {
  const paths: string[] = [];
  const rule = (action: string, filter: 'subpath' | 'literal') => (path: string) =>
    `(${action} (${filter} (param "PATH_${paths.push(path) - 1}")))`;
  const hide = rule('deny file-read-data file-write*', 'subpath');
  const hiddenPaths = hidden.map(({ path }) => path);
  const profile = [
    '(version 1)',
    '(allow default)',
    '(deny file-write*)',
    '(allow file-write-data (literal "/dev/null") (subpath "/dev/fd"))',
    ...(network ? [] : ['(deny network*)']),
    ...hiddenPaths.filter((path) => !isInside(workspace, path)).map(hide),
    rule(writable ? 'allow file-read-data file-write*' : 'allow file-read-data', 'subpath')(workspace),
    ...anchored.map(rule('deny file-write-unlink', 'literal')),
    ...guarded.map(rule('deny file-write*', 'subpath')),
    ...hiddenPaths.filter((path) => isInside(workspace, path)).map(hide),
  ];
  return [...paths.flatMap((path, index) => ['-D', `PATH_${index}=${path}`]), '-p', profile.join('\n'), '--'];
}
