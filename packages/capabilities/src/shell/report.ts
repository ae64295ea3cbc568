import { type ExtensionSession, headOf, tailOf } from '@reins/core';
import { TOOL_NAMES } from '@reins/node-kit';
import type { CapturedOutput, ShellResult } from '../ports/shell-executor.ts';
import { screenText } from './screen.ts';

export const WITHHELD = '[The output is withheld, because a text filter failed.]';

/** Runs the session's text filters, for output that is about to be written to a file. It rejects if one fails. */
export async function filterOutput(text: string, session: ExtensionSession): Promise<string> {
  return text && session.filterText(text, { name: TOOL_NAMES.runShellCommand });
}

/** The same result, with each piece of its output as plain text that has passed the filters. */
export async function filtered(result: ShellResult, session: ExtensionSession): Promise<ShellResult> {
  const filter = async ({ head, omittedBytes, tail }: CapturedOutput) => ({
    head: await filterOutput(screenText(head), session),
    omittedBytes,
    tail: await filterOutput(screenText(tail), session),
  });
  return { ...result, stdout: await filter(result.stdout), stderr: await filter(result.stderr) };
}

/** A stream as plain text of about `room` characters at most, which says how much is missing. */
export function streamText(output: CapturedOutput, room = Number.POSITIVE_INFINITY): string {
  const [start, end] = [screenText(output.head), screenText(output.tail)];
  if (!output.omittedBytes && start.length + end.length <= room) return start + end;
  const head = headOf(start, Math.floor(room / 5));
  const tail = tailOf(output.omittedBytes ? end : start + end, room - head.length);
  const missing = output.omittedBytes + Buffer.byteLength(start + end) - Buffer.byteLength(head + tail);
  return `${head}\n[… ${missing} bytes omitted …]\n${tail}`;
}

/** Both streams, labelled. Each gets half of `room`, and whatever the other leaves. */
export function outputText({ stdout, stderr }: ShellResult, room = Number.POSITIVE_INFINITY): string {
  const share = ({ head, tail }: CapturedOutput) => Math.max(Math.floor(room / 2), room - head.length - tail.length);
  return Object.entries({ stdout: streamText(stdout, share(stderr)), stderr: streamText(stderr, share(stdout)) })
    .filter(([, text]) => text)
    .map(([name, text]) => `${name}:\n${text.trimEnd()}`)
    .join('\n');
}

export function exitText({ exitCode, signal }: ShellResult): string {
  return signal ? `Ended by signal ${signal}` : `Exit code: ${exitCode}`;
}
