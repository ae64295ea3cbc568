import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { errorMessage } from '@reins/core';
import { expandHome } from '@reins/node-kit';
import { resolveFolder } from '../../setup/project.ts';
import { type CommandSession, never, type TerminalCommand, whenBare } from './command.ts';
import { checkCanSwitch } from './resume.ts';

async function switchProject(session: CommandSession, path: string, signal: AbortSignal): Promise<void> {
  const typed = expandHome(path.replace(/^(["'])(.*)\1$/, '$2'), homedir());
  const root = await resolveFolder(resolve(session.root, typed));
  await checkCanSwitch(session);
  await session.switchTo({ root }, signal);
}

export const conversationCommands: TerminalCommand[] = [
  {
    name: 'compact',
    description: 'Replace older messages with a summary',
    duringRun: never,
    async run({ session }) {
      const { status, detail } = await session.agent.compact();
      if (status === 'success') return undefined;
      const text = `Nothing was compacted. ${detail ?? ''}`.trim();
      if (status === 'failed') throw new Error(`${text} Try again, or start afresh with /clear.`);
      return text;
    },
  },
  {
    name: 'clear',
    description: 'Forget the conversation, and keep the usage',
    duringRun: never,
    async run({ session }) {
      await session.agent.clear();
      session.forgetLatestRun();
      return 'The conversation is cleared. Usage is kept.';
    },
  },
  {
    name: 'project',
    usage: '[PATH]',
    description: 'Show the project, or start afresh in another folder',
    duringRun: whenBare,
    async run({ session, args, signal }) {
      if (!args) return session.root;
      try {
        await switchProject(session, args, signal);
      } catch (cause) {
        throw new Error(`${errorMessage(cause)}\nYou are still in ${session.root}, and nothing has changed.`, {
          cause,
        });
      }
    },
  },
];
