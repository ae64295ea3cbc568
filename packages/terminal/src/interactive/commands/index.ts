import type { AgentCommand } from '@reins/core';
import type { Session } from '../session.ts';
import { always, type TerminalCommand } from './command.ts';
import { controlCommands } from './control.ts';
import { conversationCommands } from './conversation.ts';
import { inspectCommands } from './inspect.ts';
import { settingCommands } from './settings.ts';

const USAGE_COLUMN = 22;
const KEYS = 'Esc or Ctrl+C stops a run. End a line with \\ to go on in the next. Ctrl+D leaves.';

const help: TerminalCommand = {
  name: 'help',
  description: 'List the commands',
  duringRun: always,
  run({ session }) {
    const lines = listCommands(session).map(({ name, usage = '', description }) => {
      const form = `/${name} ${usage}`.trim();
      const gap = form.length < USAGE_COLUMN ? ' '.repeat(USAGE_COLUMN - form.length) : `\n${' '.repeat(USAGE_COLUMN)}`;
      return form + gap + description;
    });
    return [...lines, '', KEYS].join('\n');
  },
};

function checkingArguments(command: TerminalCommand): TerminalCommand {
  return {
    ...command,
    run(call) {
      if (call.args && !command.usage) throw new Error(`/${command.name} takes no arguments. Type it on its own.`);
      return command.run(call);
    },
  };
}

function fromAgent(command: AgentCommand): TerminalCommand {
  return {
    name: command.name,
    usage: command.usage,
    description: command.description ?? '',
    duringRun: (args) => command.isReadOnly(args),
    run: ({ args }) => command.run(args),
  };
}

const BUILT_IN = [help, ...inspectCommands, ...conversationCommands, ...settingCommands, ...controlCommands];

export function listCommands({ agent }: Pick<Session, 'agent'>): TerminalCommand[] {
  const supplied = agent.commands.filter(({ name }) => !BUILT_IN.some((command) => command.name === name));
  return [...BUILT_IN.map(checkingArguments), ...supplied.map(fromAgent)];
}

export function findCommand(session: Session, name: string): TerminalCommand | undefined {
  return listCommands(session).find((command) => command.name === name);
}

/** A line that starts with one slash is a command, known or not. Two slashes make it text. */
export function parseCommand(line: string): { name: string; args: string } | undefined {
  const [, name, args = ''] = /^\/(?!\/)(\S*)\s*(.*)$/s.exec(line) ?? [];
  return name === undefined ? undefined : { name, args };
}
