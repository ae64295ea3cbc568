import { type Environment, withoutModelKeys } from '@reins/node-kit';

// Programs with a variable of their own let it override both the general one and their configuration files.
const EDITORS = [
  'EDITOR',
  'VISUAL',
  'GIT_EDITOR',
  'GIT_SEQUENCE_EDITOR',
  'GH_EDITOR',
  'HGEDITOR',
  'JJ_EDITOR',
  'SVN_EDITOR',
  'KUBE_EDITOR',
];
const PAGERS = ['PAGER', 'GIT_PAGER', 'GH_PAGER', 'MANPAGER', 'AWS_PAGER', 'PSQL_PAGER', 'SYSTEMD_PAGER'];

/** The environment of a command. Nobody sits at it, so an editor keeps the text as it is and a pager prints it all. */
export function commandEnvironment(env: Environment, modelKeys: readonly string[]): Record<string, string> {
  return {
    ...withoutModelKeys(env, modelKeys),
    ...Object.fromEntries(EDITORS.map((name) => [name, 'true'])),
    ...Object.fromEntries(PAGERS.map((name) => [name, 'cat'])),
  };
}
