import { table } from '../../display/format.ts';
import { PERMISSION_MODES } from '../../setup/permission-mode.ts';
import type { Session } from '../session.ts';
import { type TerminalCommand, whenBare } from './command.ts';

function modelsOf({ opened }: Session) {
  if (!opened.models) throw new Error('This host has a fixed model. Change it where the agent is built.');
  return opened.models;
}

const currentModel = ({ agent }: Session) => `The model is ${agent.llmClient.model} (${agent.llmClient.provider}).`;

export const settingCommands: TerminalCommand[] = [
  {
    name: 'model',
    usage: '[NAME]',
    description: 'Show the model, or switch it and keep the conversation',
    duringRun: whenBare,
    async run({ session, args }) {
      if (/\s/.test(args)) throw new Error("A model's name has no spaces. Type /model NAME.");
      if (args) await modelsOf(session).setModel(args);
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
];
