import type { RunResult } from '@reins/core';
import { describeEnding } from '../display/ending.ts';
import { inert, jsonLine } from '../display/inert.ts';
import { LineView } from '../display/line-view.ts';
import { Narrator } from '../display/narrator.ts';
import { exitCodeOf, onEndingSignal } from '../exit.ts';
import { closeOpened, type HostOptions } from '../host.ts';

export interface HeadlessOptions extends HostOptions {
  message: string;
  /** Prints the run's result as one object, in place of the answer. */
  json?: boolean;
}

function remarksOn(result: RunResult): string[] {
  const { status, denials, pendingWrites } = result;
  const remarks = status === 'completed' ? [] : [describeEnding(result)];
  const refused = [...new Set(denials.map(({ name }) => name))].join(', ');
  if (refused)
    remarks.push(`Refused: ${refused}. Nobody can be asked here, so only what the rules allow goes through.`);
  for (const { name, arguments: args } of pendingWrites) {
    remarks.push(`Before you retry, check whether this write took effect: ${name} ${JSON.stringify(args)}`);
  }
  return remarks;
}

/** One turn with nobody to ask, shown on `view`. A signal cancels it, and the agent is closed either way. */
export async function runOnce(options: HeadlessOptions, view: LineView): Promise<{ result: RunResult; code: number }> {
  const narrator = new Narrator(view);
  const opened = await options.open({
    root: options.root,
    transport: { emit: (event) => narrator.tell(event) },
    warn: (message) => view.print(view.palette.yellow(inert(message))),
  });
  const stopper = new AbortController();
  let signalCode: number | undefined;
  const stopListening = onEndingSignal((code) => {
    signalCode ??= code;
    stopper.abort();
  });
  try {
    const result = await opened.agent.run(options.message, { context: options.context, signal: stopper.signal });
    return { result, code: exitCodeOf(result, signalCode) };
  } finally {
    await closeOpened(opened).finally(stopListening);
  }
}

/** Answers one message, and resolves to the exit code. The answer goes to stdout, and all else to stderr. */
export async function runHeadless(options: HeadlessOptions): Promise<number> {
  const { stdio: { stdout, stderr } = process, json, color = true } = options;
  // A pipe cannot take back the text of an attempt that is retried, so it gets the answer only once that is final.
  const streams = stdout.isTTY && !json;
  const view = new LineView({
    notes: stderr,
    replies: streams ? stdout : undefined,
    color: color && Boolean(stderr.isTTY),
  });
  const { result, code } = await runOnce(options, view);
  if (json) stdout.write(jsonLine(result));
  else if (!streams && result.output) stdout.write(`${inert(result.output).trimEnd()}\n`);
  for (const remark of remarksOn(result)) view.print(view.palette.yellow(inert(remark)));
  return code;
}
