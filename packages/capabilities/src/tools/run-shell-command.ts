import { mkdir } from 'node:fs/promises';
import { type Tool, type ToolContext, ToolError } from '@reins/core';
import { CONTENT_ROOM } from '../limits.ts';
import type { SandboxPolicy } from '../ports/sandbox-policy.ts';
import type { ShellExecutor, ShellRequest, ShellResult } from '../ports/shell-executor.ts';
import type { SavedOutputs } from '../saved-outputs.ts';
import type { BackgroundJobs } from '../shell/background-jobs.ts';
import { liveOutput } from '../shell/live-output.ts';
import { exitText, outputText } from '../shell/report.ts';
import { explained, type Workspace } from '../workspace.ts';
import { FILLED_TEXT, FOLDER, OFF, parameters } from './parameters.ts';

const DEFAULT_SECONDS = 120;
const PARAMETERS = parameters(
  { command: FILLED_TEXT },
  {
    description: { type: 'string', description: 'What it is for, in a few words' },
    working_directory: FOLDER,
    timeout: { type: 'number', exclusiveMinimum: 0, maximum: 86_400, default: DEFAULT_SECONDS, description: 'Seconds' },
    is_background: OFF,
  },
);

interface Command {
  command: string;
  working_directory?: string;
  timeout?: number;
  is_background?: boolean;
}

interface ShellParts {
  workspace: Workspace;
  shell: ShellExecutor;
  sandboxPolicy: SandboxPolicy | undefined;
  environment(): Record<string, string>;
  jobs: BackgroundJobs;
  /** On the local disk, the first command makes a missing working directory, as the first write does. */
  isLocal: boolean;
  /** Left out when the model could not read a saved output. */
  outputs: SavedOutputs | undefined;
}

export function runShellCommandTool(parts: ShellParts): Tool<Command> {
  const { workspace, shell, sandboxPolicy, environment, jobs, isLocal, outputs } = parts;

  const prepare = ({ command, working_directory = '.' }: Command) =>
    explained('The command was not run', async (): Promise<ShellRequest> => {
      const [directory, root] = [await workspace.inside(working_directory), await workspace.root()];
      if (isLocal) await mkdir(root, { recursive: true });
      const confined = sandboxPolicy
        ? await sandboxPolicy.wrap({ command, directory, root, home: workspace.home })
        : command;
      return { command: confined, directory, env: environment() };
    });

  async function report(result: ShellResult, seconds: number, { session }: ToolContext): Promise<string> {
    const [shown, held] = [outputText(result, CONTENT_ROOM), outputText(result)];
    // The command has run, so a full disk must not turn its result into a failure.
    const saved = shown !== held && (await outputs?.save('run_shell_command', held, session).catch(() => undefined));
    const status = {
      timeout: `Timed out after ${seconds} s. The command was ended; what it had done by then stands.`,
      cancelled: 'Cancelled. The command was ended; what it had done by then stands.',
      finished: exitText(result),
    }[result.stopped ?? 'finished'];
    const hint = result.exitCode !== 0 && sandboxPolicy?.hint?.(shown);
    return [shown, saved && `More of the output is in ${saved}`, status, hint].filter(Boolean).join('\n');
  }

  return {
    name: 'run_shell_command',
    description:
      'Runs a command in a new shell with no input, and returns its output and exit code. Whatever it leaves running is ended, so set is_background for a server or a watcher.',
    parameters: PARAMETERS,
    sideEffect: true,
    async execute(call, context) {
      const request = await prepare(call);
      if (call.is_background) {
        const { pid, logPath } = await jobs.start(shell, request, context);
        return `Started in the background with PID ${pid}. Its output goes to ${logPath}`;
      }
      const seconds = call.timeout ?? DEFAULT_SECONDS;
      const live = liveOutput((text) => context.output(text));
      const result = await shell
        .run({ ...request, timeoutMs: seconds * 1000, signal: context.signal, onOutput: live.add })
        .finally(live.end);
      const text = await report(result, seconds, context);
      if (result.stopped) throw new ToolError(text);
      return text;
    },
    async preview({ command, working_directory = '.', is_background }) {
      const directory = await workspace
        .inside(working_directory)
        .catch(() => `${working_directory}, which will be refused`);
      const place = `In ${directory}${is_background ? ', in the background' : ''}.`;
      return { kind: 'text', text: `$ ${command}\n${[place, sandboxPolicy?.description].filter(Boolean).join(' ')}` };
    },
  };
}
