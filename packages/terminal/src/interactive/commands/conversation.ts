import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { errorMessage } from '@reins/core';
import { oneLine, table } from '../../display/format.ts';
import { resolveFolder } from '../../setup/project.ts';
import type { Session } from '../session.ts';
import { always, never, type TerminalCommand, whenBare } from './command.ts';

function checkpointsOf({ opened }: Session) {
  if (!opened.checkpoints) throw new Error('This host has nowhere to keep summaries. Give it a checkpoint store.');
  return opened.checkpoints;
}

async function switchProject(session: Session, path: string, signal: AbortSignal): Promise<void> {
  const typed = path.replace(/^(["'])(.*)\1$/, '$2').replace(/^~(?=\/|$)/, homedir);
  const root = await resolveFolder(resolve(session.root, typed));
  if (session.queue.messages.length)
    throw new Error('The queue holds messages for this project. /next or /drop all first.');
  const { writes } = await session.agent.pending();
  if (writes.length) throw new Error("A write's outcome is unknown. Settle it with /writes first.");
  await session.switchTo(root, signal);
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
      session.narrator.calls.clear();
      return 'The conversation is cleared. Usage is kept.';
    },
  },
  {
    name: 'save',
    description: 'Store a summary of the conversation',
    duringRun: never,
    async run({ session }) {
      const { id } = await checkpointsOf(session).save(session.agent);
      return `Saved a summary. To go on from it later: /resume ${id}`;
    },
  },
  {
    name: 'sessions',
    description: "List this project's saved summaries",
    duringRun: always,
    async run({ session }) {
      const saved = await checkpointsOf(session).list();
      const time = (createdAt: number) => new Date(createdAt).toLocaleString('sv').slice(0, 16);
      const rows = saved.map(({ id, createdAt, summary }) => [id, time(createdAt), oneLine(summary, 40)]);
      return table(rows) || 'Nothing is saved for this project. /save stores a summary.';
    },
  },
  {
    name: 'resume',
    usage: 'ID|latest',
    description: 'Replace the conversation with a saved summary',
    duringRun: never,
    async run({ session, args }) {
      if (!args) throw new Error('Say which one: /resume ID, or /resume latest. /sessions lists them.');
      const { id, summary } = await checkpointsOf(session)
        .restore(session.agent, args)
        .catch((cause) => {
          throw new Error(`${errorMessage(cause)} /sessions lists what is saved.`, { cause });
        });
      session.narrator.calls.clear();
      return `Resumed ${id}:\n${summary}`;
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
