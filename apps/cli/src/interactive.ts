import { join } from 'node:path';
import { errorMessage } from '@reins/core';
import { discoverSettings, listModels, saveModelChoice } from '@reins/factory';
import { chooseModel, runInteractive } from '@reins/terminal';
import { localContext, openAgent, prepare, type Setup, type Task } from './compose.ts';
import { sessionToReopen } from './kept.ts';
import { divertConsole, useColor, warn } from './streams.ts';

const LISTING_TIMEOUT_MS = 15_000;

/** Where only the model's name is missing and a person is there, they choose one, and the choice is saved. */
export async function chooseFirstModel(setup: Setup): Promise<Setup> {
  const { found } = setup;
  if (!found.needsModel || !process.stdin.isTTY || !process.stderr.isTTY) return setup;
  warn(`No model is chosen for ${found.provider} yet. Asking it for its models…`);
  const models = await listModels({ ...found.modelOptions, signal: AbortSignal.timeout(LISTING_TIMEOUT_MS) }).catch(
    (error) => {
      warn(errorMessage(error));
      return [];
    },
  );
  const model = await chooseModel(models);
  if (!model) return setup;
  await saveModelChoice({ provider: found.provider, model }).then(
    (path) => warn(`Saved in ${path}. /model switches for one session.`),
    (error) => warn(`The choice lasts only for this session. ${errorMessage(error)}`),
  );
  const options = { ...setup.options, model };
  return { options, found: await discoverSettings(options) };
}

/** An interactive session, which begins with the folder that `setup` describes. */
export async function runSession(task: Task, setup: Setup): Promise<number> {
  const { flags, root } = task;
  let first: { setup: Setup; sessionId?: string } | undefined = {
    setup,
    sessionId: await sessionToReopen(root, flags),
  };
  const { createCheckpointStore } = await import('@reins/sessions');
  const plain = flags.plain || process.env.TERM === 'dumb' || !process.stdin.isTTY || !process.stdout.isTTY;
  let restoreConsole: (() => void) | undefined;
  return runInteractive({
    root,
    context: localContext(),
    color: useColor(),
    plain,
    firstLine: flags.resume === '' ? '/resume' : task.firstLine,
    async open(request) {
      if (!plain) restoreConsole ??= divertConsole(request.warn);
      const { setup, sessionId } = first ?? { setup: await prepare(task, request), sessionId: request.sessionId };
      first = undefined;
      const { transport, extensions, warn: onWarning } = request;
      const directory = join(request.root, '.reins', 'checkpoints');
      const checkpoints = createCheckpointStore({ directory, root: request.root });
      return { ...(await openAgent(task, setup, { transport, extensions, onWarning, sessionId })), checkpoints };
    },
  }).finally(() => restoreConsole?.());
}
