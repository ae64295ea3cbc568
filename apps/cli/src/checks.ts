import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { ConfigError } from '@reins/core';
import { TOOL_NAMES } from '@reins/node-kit';
import { EXIT, formatBacktest, formatDiagnostics, inert, jsonLine } from '@reins/terminal';
import { activateSkills, openForInspection, prepare, projectIn, type Task } from './compose.ts';
import { scratchLimitStore } from './limit-stores.ts';
import { warn } from './streams.ts';

const SQLITE_HEADER = 'SQLite format 3';

const withScratchLimits = (task: Task): Task => ({ ...task, limitStoreFor: scratchLimitStore });

export async function showDiagnostics(task: Task): Promise<number> {
  const warnings: string[] = [];
  const setup = await prepare(withScratchLimits(task), { root: task.root, warn: (message) => warnings.push(message) });
  const { settings, rules, missing, projectFiles, instructionFiles } = setup.found;
  const { scriptedClient } = await import('@reins/core/testing');
  // A limit on the cost refuses a model with no price, although this one is never called.
  const llmClient = scriptedClient([], { price: { input: 0, output: 0 } });
  const agent = await openForInspection(setup, { llmClient });
  try {
    await agent.load();
    const facts = {
      root: task.root,
      trusted: Boolean(setup.options.trustProject),
      projectFiles,
      instructionFiles,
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

export async function checkRecording(task: Task): Promise<number> {
  const setup = await prepare(withScratchLimits(task), { root: task.root, warn });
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

async function isDatabase(path: string): Promise<boolean> {
  const start = await text(createReadStream(path, { end: SQLITE_HEADER.length - 1 })).catch(() => '');
  return start === SQLITE_HEADER;
}

export async function checkPolicy(task: Task): Promise<number> {
  const { flags, root, stdout } = task;
  const project = await projectIn(withScratchLimits(task), root);
  if (!project) throw new ConfigError('Name the plugin whose rules are to be tried: --plugin FILE.');
  const { backtest, isPolicy } = await import('@reins/policy');
  const policies = (project.extensions ?? []).filter(isPolicy);
  if (!policies.length)
    throw new ConfigError('The project has no policy. Put createPolicy({ rules }) in its extensions.');
  const path = flags.sessions ? resolve(flags.sessions) : resolve(root, '.reins', 'sessions.db');
  // Opening would make a new database, and the report would say that all is well.
  if (!(await isDatabase(path))) throw new ConfigError(`${path} is not a session database. Name one: --sessions DB.`);
  const store = (await import('@reins/sessions')).sqliteSessionStore(path);
  // Sessions of the first release did not record which results were untrusted.
  const untrustedTools = [
    TOOL_NAMES.webFetch,
    ...(project.tools ?? []).flatMap((tool) => (tool.untrusted ? tool.name : [])),
  ];
  const report = await backtest(policies, store, { untrustedTools }).finally(() => store.close());
  stdout.write(flags.json ? jsonLine(report) : `${formatBacktest(report)}\n`);
  return EXIT.answered;
}
