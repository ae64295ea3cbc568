import type { BuildProject, Project } from '@reins/factory';
import { type Arguments, parseArguments } from './arguments.ts';
import { HELP } from './help.ts';

export type { BuildProject, Project };

const USAGE_ERROR = 2;

async function dispatch(argv: readonly string[], project: Project | BuildProject | undefined): Promise<number> {
  let parsed: Arguments;
  try {
    parsed = parseArguments(argv, { isPiped: () => !process.stdin.isTTY });
  } catch (error) {
    const message = (error as Error).message.replace(/ To specify a positional.*/s, '');
    process.stderr.write(`${message}\nreins --help lists what there is.\n`);
    const failure = { status: 'failed', reason: 'invalid_configuration', error: message };
    if (argv.includes('--json-stream')) process.stdout.write(`${JSON.stringify({ type: 'result', ...failure })}\n`);
    else if (argv.includes('--json')) process.stdout.write(`${JSON.stringify(failure)}\n`);
    return USAGE_ERROR;
  }
  const { action } = parsed;
  if (action === 'help') {
    process.stdout.write(HELP);
    return 0;
  }
  // All else loads on demand, so that help and usage errors are instant.
  const { perform } = await import('./actions.ts');
  return perform({ ...parsed, action }, project);
}

/**
 * Runs the `reins` command in this process, sets the process's exit code, and resolves to it.
 * Given a function in place of a project, `--project` and `/project` can choose the folder.
 *
 * @example
 * await runCli((root) => ({ root, instructions: 'You handle refunds.', tools, authorize }));
 */
export async function runCli(
  project?: Project | BuildProject,
  {
    argv = process.argv.slice(2),
  }: {
    /** The arguments, without the program's name. Default: the process's. */
    argv?: readonly string[];
  } = {},
): Promise<number> {
  const code = await dispatch(argv, project);
  process.exitCode = code;
  return code;
}
