import { type AgentEvent, type ConfirmRequest, isRecord, type JsonObject, type ToolOutcome, textOf } from '@reins/core';
import { TOOL_NAMES } from '@reins/node-kit';
import { paintDiff } from './diff.ts';
import { argumentSummary, oneLine, plural } from './format.ts';
import { inert, spelledOut } from './inert.ts';
import type { Palette } from './palette.ts';

export type EventOf<Type> = Extract<AgentEvent, { type: Type }>;

/** All that the events have said about one call. */
export interface CallReport {
  name: string;
  arguments: JsonObject;
  decision?: EventOf<'permission_decision'>;
  end?: EventOf<'tool_complete'>;
}

const DIFF_LINES_SHOWN = 40;

const OUTCOME_LABELS: Record<Exclude<ToolOutcome, 'ok'>, string> = {
  error: '✗ failed',
  denied: '✗ refused',
  skipped: '- not run',
  interrupted: '- stopped',
  unknown: '? outcome unknown',
};

/** The one argument that says what a built-in tool's call is about. The rest is shown under it, or is noise. */
const SUBJECTS = new Map<string, string>([
  [TOOL_NAMES.writeFile, 'file_path'],
  [TOOL_NAMES.replace, 'file_path'],
  [TOOL_NAMES.runShellCommand, 'command'],
  [TOOL_NAMES.askUser, 'question'],
]);
const SHOWN_IN_FULL = new Set<string>([TOOL_NAMES.todoWrite, TOOL_NAMES.planSave, TOOL_NAMES.planFinalize]);

export function explainDecision({ reason, source, rule }: { reason: string; source: string; rule?: string }): string {
  if (rule && reason.includes(rule)) return reason;
  return `${reason} [${rule ? `${source}: ${rule}` : source}]`;
}

/** The reason for an approval, with the rules that ask for it. */
export function whyAsked(request: ConfirmRequest): string {
  const { reason, rules = [] } = request;
  return spelledOut(rules.length > 1 ? `${reason} [rules: ${rules.join(', ')}]` : explainDecision(request));
}

export function callTitle({ name, arguments: args }: CallReport, { bold }: Palette): string {
  const subject = args[SUBJECTS.get(name) ?? ''];
  const summary = typeof subject === 'string' ? oneLine(subject, 200) : argumentSummary(args);
  return `${bold(oneLine(name))} ${SHOWN_IN_FULL.has(name) ? '' : summary}`.trimEnd();
}

/** How a command ended, and what it printed. A command that fails is still a call that succeeded. */
export function commandResult({ name, end }: CallReport) {
  if (name !== TOOL_NAMES.runShellCommand || end?.outcome !== 'ok') return undefined;
  const text = inert(textOf(end.content));
  // The status follows the output, so an earlier line that looks like it is the command's own.
  const status = [...text.matchAll(/^(?:Exit code: (\S+)|Ended by signal (\S+))$/gm)].at(-1);
  if (!status) return undefined;
  const [line, code, signal] = status;
  return {
    succeeded: code === '0',
    ending: signal ? `ended by signal ${signal}` : `exit code ${code}`,
    output: text.slice(0, status.index).replace(/^std(?:out|err):\n/gm, ''),
    advice: text.slice(status.index + line.length).trim(),
  };
}

function todoLines({ todos }: JsonObject, { bold, dim, green }: Palette): string[] {
  return (Array.isArray(todos) ? todos : []).filter(isRecord).map((todo) => {
    const { content, status } = todo as JsonObject;
    const text = oneLine(String(content), 200);
    if (status === 'completed') return `${green('[x]')} ${dim(text)}`;
    return status === 'in_progress' ? bold(`[>] ${text}`) : `[ ] ${text}`;
  });
}

export function shortDiff(lines: readonly string[], palette: Palette): string[] {
  const hidden = lines.length - DIFF_LINES_SHOWN;
  const shown = paintDiff(lines.slice(0, DIFF_LINES_SHOWN), palette);
  return hidden > 0 ? [...shown, palette.dim(`… and ${plural(hidden, 'more line')}. /diff shows them all.`)] : shown;
}

function causeOf({ decision }: CallReport, outcome: ToolOutcome, text: string): string {
  if (outcome === 'denied' && decision?.outcome === 'deny') return explainDecision(decision);
  // After its first line, the text only tells the model how to behave.
  if (outcome === 'unknown') return text.replace(/^The outcome of this write is unknown: |\n.*/gs, '');
  return text.replace(/^Not run: /, '');
}

export function callOutcome(call: CallReport, { outcome, content }: EventOf<'tool_complete'>, palette: Palette) {
  const { dim, green, red, yellow } = palette;
  const text = textOf(content).trim();
  if (outcome !== 'ok') {
    const paint = outcome === 'error' || outcome === 'denied' ? red : yellow;
    return paint(`${OUTCOME_LABELS[outcome]}: ${oneLine(causeOf(call, outcome, text), 400)}`);
  }
  const command = commandResult(call);
  if (command?.succeeded) return `${green('✓')} ${dim(command.ending)}`;
  if (command) return red(`✗ ${command.ending}\n${command.advice}`.trim());
  const todos = call.name === TOOL_NAMES.todoWrite ? todoLines(call.arguments, palette) : [];
  if (todos.length) return todos.join('\n');
  if (call.name === TOOL_NAMES.planSave) return `${green('✓')} ${dim('The plan is saved.')}`;
  const { length } = text.split('\n');
  return `${green('✓')} ${dim(oneLine(text, 60) + (length > 1 ? ` (${plural(length, 'line')})` : ''))}`;
}
