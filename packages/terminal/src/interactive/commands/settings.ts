import { errorMessage } from '@reins/core';
import { count, indent, table } from '../../display/format.ts';
import { PERMISSION_MODES } from '../../setup/permission-mode.ts';
import { always, type CommandSession, type TerminalCommand, whenBare } from './command.ts';

const MODELS_SHOWN = 40;
const LISTING_TIMEOUT_MS = 10_000;

function modelsOf({ opened }: CommandSession) {
  if (!opened.models) throw new Error('This host has a fixed model. Change it where the agent is built.');
  return opened.models;
}

const currentModel = ({ agent }: CommandSession) =>
  `The model is ${agent.llmClient.model} (${agent.llmClient.provider}).`;

function modelFacts({ agent, opened }: CommandSession): string {
  const { baseUrl, apiFormat, fallbacks } = opened.models?.endpoint?.() ?? {};
  const { maxTokens } = agent.llmClient;
  // An address can hold a password or a key.
  const url = URL.parse(baseUrl ?? '');
  const facts = {
    Endpoint: url && url.origin + url.pathname,
    Format: apiFormat,
    Window: `${count(agent.contextBreakdown().window)} tokens`,
    'Output cap': maxTokens && `${count(maxTokens)} tokens`,
    Fallback: fallbacks?.join(', '),
  };
  return table(Object.entries(facts).flatMap(([name, value]) => (value ? [[name, value]] : [])));
}

async function modelList({ opened }: CommandSession): Promise<string | undefined> {
  try {
    const names = await opened.models?.list?.(AbortSignal.timeout(LISTING_TIMEOUT_MS));
    if (!names?.length) return undefined;
    const more = names.length > MODELS_SHOWN ? [`… and ${count(names.length - MODELS_SHOWN)} more`] : [];
    return `/model NAME switches to one of these:\n${indent([...names.slice(0, MODELS_SHOWN), ...more].join('\n'))}`;
  } catch (error) {
    return `The models could not be listed. ${errorMessage(error)}`;
  }
}

function dropGrants({ opened }: CommandSession, args: string): string {
  const grants = opened.permissions?.grants;
  const [, which] = /^drop\s+(\S+)$/.exec(args) ?? [];
  const dropped = grants?.list().filter(({ id }) => which === 'all' || which === String(id)) ?? [];
  if (!dropped.length)
    throw new Error('That drops nothing. Type /permissions drop N, with a number from /permissions.');
  for (const { id } of dropped) grants?.drop(id);
  return dropped.map(({ label }) => `Dropped: ${label}`).join('\n');
}

export const settingCommands: TerminalCommand[] = [
  {
    name: 'model',
    usage: '[NAME]',
    description: 'Show and list the models, or switch to one',
    duringRun: whenBare,
    async run({ session, args }) {
      if (/\s/.test(args)) throw new Error("A model's name has no spaces. Type /model NAME.");
      if (!args)
        return [currentModel(session), indent(modelFacts(session)), await modelList(session)].join('\n').trim();
      await modelsOf(session).setModel(args);
      return currentModel(session);
    },
  },
  {
    name: 'provider',
    usage: '[NAME]',
    description: 'List the configured providers, or switch to one',
    duringRun: whenBare,
    async run({ session, args }) {
      const models = modelsOf(session);
      const { providers } = models;
      const listing = table(providers.map(({ name, model }) => [name, model]));
      if (!args) return `${currentModel(session)} /provider NAME switches to one of these:\n${listing}`;
      const chosen = providers.find(({ name }) => name.toLowerCase() === args.toLowerCase());
      if (!chosen) {
        throw new Error(
          `That provider is not configured. Set NAME_API_KEY, NAME_BASE_URL and NAME_MODEL, or pick one:\n${listing}`,
        );
      }
      await models.setProvider(chosen.name);
      return currentModel(session);
    },
  },
  {
    name: 'mode',
    usage: '[MODE]',
    description: 'Show the permission mode, or change it',
    duringRun: whenBare,
    run({ session: { agent }, args }) {
      const choices = `The modes are ${PERMISSION_MODES.join(', ')}; /plan starts planning.`;
      if (!args) return `The mode is ${agent.permissionMode ?? 'not set'}. ${choices}`;
      const mode = PERMISSION_MODES.find((name) => name === args);
      if (!mode) throw new Error(`There is no mode "${args}". ${choices}`);
      agent.setPermissionMode(mode);
      return `The mode is ${mode}.`;
    },
  },
  {
    name: 'permissions',
    usage: '[drop N|all]',
    description: 'List the answers that last for this session, or drop them',
    duringRun: always,
    run({ session, args }) {
      if (args) return dropGrants(session, args);
      const grants = session.opened.permissions?.grants?.list() ?? [];
      const rows = grants.map(
        ({ id, action, label }) => `${id}. ${action === 'allow' ? 'Allowed' : 'Refused'}: ${label}`,
      );
      if (!rows.length) return 'No answer lasts for this session.';
      return [...rows, '/permissions drop N takes one back, and /permissions drop all takes all.'].join('\n');
    },
  },
];
