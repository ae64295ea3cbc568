import { paintDiff } from '../../display/diff.ts';
import { indent } from '../../display/format.ts';
import { spelledOut } from '../../display/inert.ts';
import { always, type CommandSession, never, type TerminalCommand } from './command.ts';

const NOT_TRACKED = 'What a shell command changes is not tracked.';

function editsOf({ edits }: CommandSession) {
  if (!edits.isRecording) throw new Error("This host records no edits. Give its agent the request's extensions.");
  return edits;
}

export const editCommands: TerminalCommand[] = [
  {
    name: 'diff',
    description: "Show how this session's edits changed the files",
    duringRun: always,
    styled: true,
    async run({ session }) {
      const { palette } = session.view;
      const files = (await editsOf(session).diffs()).map(
        ({ name, lines }) => `${palette.bold(spelledOut(name))}\n${indent(paintDiff(lines, palette).join('\n'))}`,
      );
      return files.join('\n') || `No edit has changed a file. ${NOT_TRACKED}`;
    },
  },
  {
    name: 'undo',
    description: "Take back the last turn's file edits",
    duringRun: never,
    async run({ session }) {
      const result = await editsOf(session).undo();
      if (!result) return `There is no edit to take back. ${NOT_TRACKED}`;
      const undone = result.undone.map((name) => `Took back the edits to ${name}.`);
      if (!result.left.length) return undone.join('\n');
      throw new Error([...undone, ...result.left.map((reason) => `Not taken back: ${reason}`)].join('\n'));
    },
  },
];
