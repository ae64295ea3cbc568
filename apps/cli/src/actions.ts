import { fstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Writable } from 'node:stream';
import { ConfigError, errorMessage } from '@reins/core';
import { type BuildProject, buildFromEnvironment, loadPlugin, type Project } from '@reins/factory';
import {
  EXIT,
  formatDiagnostics,
  inert,
  jsonLine,
  parseRunSpec,
  type RunSpec,
  readPipedInput,
  readRunSpec,
  resolveFolder,
  runDemo,
  runHeadless,
  runInteractive,
  terminalConfirm,
  writeStarter,
} from '@reins/terminal';
import type { Arguments } from './arguments.ts';
import {
  activateSkills,
  type Launch,
  latestSessionId,
  localContext,
  openAgent,
  openForInspection,
  prepare,
  requireModel,
  type Setup,
} from './compose.ts';
import { howToConfigure } from './help.ts';
import { divertConsole, warn, withStdoutReserved } from './streams.ts';

interface Task extends Launch {
  root: string;
  recording: string;
  stdout: Writable;
}

const color = () => !process.env.NO_COLOR && process.env.TERM !== 'dumb';

async function interactive(task: Task): Promise<number> {
  const { flags, root } = task;
  let first: Setup | undefined = await prepare(task, { root, warn, confirm: terminalConfirm() });
  if (!first.found.modelConfigured && !task.buildProject && !flags.continue) {
    const code = await demo(task);
    task.stdout.write(`\nThat was the demo, since no model is configured.\n${howToConfigure(first.found.missing)}\n`);
    return code;
  }
  const sessionId = flags.continue ? await latestSessionId(root) : undefined;
  const { createCheckpointStore } = await import('@reins/sessions');
  const plain = flags.plain || process.env.TERM === 'dumb' || !process.stdin.isTTY || !process.stdout.isTTY;
  let restoreConsole: (() => void) | undefined;
  return runInteractive({
    root,
    context: localContext(),
    color: color(),
    plain,
    async open(request) {
      if (!plain) restoreConsole ??= divertConsole(request.warn);
      const { options, found } = first ?? (await prepare(task, request));
      const overrides = { transport: request.transport, onWarning: request.warn, sessionId: first && sessionId };
      first = undefined;
      const directory = join(request.root, '.reins', 'checkpoints');
      const checkpoints = createCheckpointStore({ directory, root: request.root });
      return { ...(await openAgent(task, { options, found }, overrides)), checkpoints };
    },
  }).finally(() => restoreConsole?.());
}

/** A shell's pipe is worth waiting for. The socket that a parent program leaves open and silent is not. */
async function pipedText(): Promise<string> {
  const isPipe = fstatSync(0).isFIFO();
  const text = await readPipedInput(process.stdin, { firstByteMs: isPipe ? 10_000 : 500 });
  if (text === undefined && isPipe) warn('Nothing was piped in for 10 s, so the message goes on its own.');
  return text ?? '';
}

async function headless(task: Task): Promise<number> {
  const { flags, spec, root, stdout } = task;
  const setup = await prepare(task, { root, warn });
  requireModel(setup);
  const typed = flags.message ?? flags.prompt ?? spec?.prompt ?? '';
  const piped = flags.message === undefined ? '' : await (typed ? pipedText() : readPipedInput(process.stdin));
  const message = [typed, piped].filter((part) => part?.trim()).join('\n\n');
  if (!message)
    throw new ConfigError(
      'There is nothing to ask. Give --message TEXT, or reins run a --prompt or a spec with a prompt.',
    );
  const sessionId = flags.continue ? await latestSessionId(root) : undefined;
  return runHeadless({
    root,
    message,
    json: flags.json,
    context: localContext(),
    color: color() && !flags.plain,
    stdio: { stdin: process.stdin, stdout, stderr: process.stderr },
    open: ({ transport }) => openAgent(task, setup, { transport, sessionId, bgStore: null }),
  });
}

function demo({ flags, stdout }: Task): Promise<number> {
  return runDemo({
    json: flags.json,
    color: color() && !flags.plain,
    stdio: { stdin: process.stdin, stdout, stderr: process.stderr },
    open: ({ root, ...parts }) =>
      buildFromEnvironment({ workingDirectory: root, ...parts, env: { PATH: process.env.PATH }, envFile: false }),
  });
}

async function diagnostics(task: Task): Promise<number> {
  const warnings: string[] = [];
  const setup = await prepare(task, { root: task.root, warn: (message) => warnings.push(message) });
  const { settings, rules, missing, projectFiles } = setup.found;
  const { scriptedClient } = await import('@reins/core/testing');
  const agent = await openForInspection(setup, { llmClient: scriptedClient([]) });
  try {
    await agent.load();
    const facts = {
      root: task.root,
      trusted: Boolean(setup.options.trustProject),
      projectFiles,
      missing,
      settings,
      tools: agent.tools,
      commands: agent.commands.map(({ name }) => name),
      rules,
      warnings: [...new Set([...warnings, ...setup.found.warnings])],
    };
    task.stdout.write(task.flags.json ? jsonLine(facts) : `${formatDiagnostics(facts)}\n`);
    return EXIT.answered;
  } finally {
    await agent.close();
  }
}

async function replay(task: Task): Promise<number> {
  const setup = await prepare(task, { root: task.root, warn });
  // A spec's run starts no background agents, so its recording lacks their tools.
  if (task.spec) setup.options.bgStore = null;
  const { checkReplay } = await import('@reins/observability');
  const report = await checkReplay(task.recording, async (parts) => {
    const agent = await openForInspection(setup, parts);
    await activateSkills(agent, task.spec?.skills ?? []);
    return agent;
  });
  task.stdout.write(task.flags.json ? jsonLine(report) : `${inert(report.summary)}\n`);
  return report.ok ? EXIT.answered : EXIT.failed;
}

const print = ({ stdout }: Task, text: string) => {
  stdout.write(`${text}\n`);
  return EXIT.answered;
};

const version = (): string => JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8')).version;

const ACTIONS = {
  interactive,
  message: headless,
  run: headless,
  replay,
  demo,
  diagnostics,
  acp: async (task: Task) =>
    (await import('./editor.ts')).serveEditor(task, { version: version(), output: task.stdout }),
  init: async (task: Task) => print(task, await writeStarter(task.root)),
  version: (task: Task) => print(task, version()),
};

async function specOf({ action, flags }: Arguments): Promise<RunSpec | undefined> {
  if (flags.spec && flags.spec !== '-') return readRunSpec(flags.spec);
  if (!flags.spec && action !== 'run') return undefined;
  const text = flags.spec || !flags.prompt ? await readPipedInput(process.stdin) : await pipedText();
  return parseRunSpec(text ?? '', { source: 'The piped spec', base: '.' });
}

function builderOf(plugin: string | undefined, given: Project | BuildProject | undefined): BuildProject | undefined {
  if (plugin && given) throw new ConfigError('This program has its own project, so it takes no --plugin.');
  if (plugin) return async (root) => (await loadPlugin(plugin))(root);
  return typeof given === 'function' ? given : given && (() => given);
}

export function perform(
  parsed: Arguments & { action: keyof typeof ACTIONS },
  given?: Project | BuildProject,
): Promise<number> {
  const { action, flags, recording } = parsed;
  const attempt = async (stdout: Writable) => {
    try {
      const spec = await specOf(parsed);
      const fixedRoot = typeof given === 'object' ? given.root : undefined;
      const root = await resolveFolder(flags.project ?? spec?.cwd ?? fixedRoot ?? '.');
      return await ACTIONS[action]({
        flags,
        spec,
        root,
        recording,
        stdout,
        buildProject: builderOf(flags.plugin, given),
      });
    } catch (error) {
      const isUsage = error instanceof ConfigError;
      warn(errorMessage(error));
      if (flags.json)
        stdout.write(
          jsonLine({ status: 'failed', reason: isUsage ? error.code : 'internal_error', error: errorMessage(error) }),
        );
      return isUsage ? EXIT.usage : EXIT.failed;
    }
  };
  return action === 'interactive' ? attempt(process.stdout) : withStdoutReserved(attempt);
}
