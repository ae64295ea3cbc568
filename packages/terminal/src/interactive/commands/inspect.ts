import { textOf, type Usage } from '@reins/core';
import { type CallReport, explainDecision } from '../../display/call-report.ts';
import type { RunReport } from '../../display/event-printer.ts';
import { argumentLines, count, dollars, elapsed, indent, oneLine, plural, table } from '../../display/format.ts';
import { inert, spelledOut } from '../../display/inert.ts';
import { describeTools } from '../../display/tool-list.ts';
import { always, type CommandSession, type TerminalCommand } from './command.ts';

const TOKEN_COLUMNS = [
  ['input', 'inputTokens'],
  ['cached', 'cacheReadTokens'],
  ['output', 'outputTokens'],
  ['reasoning', 'reasoningTokens'],
] as const;

/** A column of zeros is left out, so that the table fits a narrow window more often. */
function tokenTable(usage: Usage): string {
  const columns = TOKEN_COLUMNS.filter(([title, key]) => usage[key] || title === 'input' || title === 'output');
  const rows = [...Object.entries(usage.byModel), ['Total', usage] as const];
  return table([
    ['Tokens', ...columns.map(([title]) => title)],
    ...rows.map(([label, tokens]) => [label, ...columns.map(([, key]) => count(tokens[key]))]),
  ]);
}

function describeRun({ executionId, modelCalls, calls, end }: RunReport, { opened }: CommandSession): string {
  const rows = [['Execution', executionId]];
  if (end) {
    const { status, reason, durationMs, usage } = end;
    const cost = usage.costUsd ? `, ${dollars(usage.costUsd)}` : '';
    rows.push([
      'Ended',
      `${status === reason ? status : `${status} (${reason})`}, ${count(Math.round(durationMs))} ms`,
    ]);
    rows.push(['Tokens', `${count(usage.inputTokens)} in, ${count(usage.outputTokens)} out${cost}`]);
  }
  rows.push(['Calls', `${plural(modelCalls, 'model call')}, ${plural(calls.size, 'tool call')}`]);
  if (opened.ledgerPath) rows.push(['Ledger', opened.ledgerPath(executionId)]);
  return inert(table(rows));
}

function describeCall({ name, arguments: args, decision, end }: CallReport): string {
  const body = [
    spelledOut(argumentLines(args)),
    decision && inert(`Gate: ${decision.outcome}. ${explainDecision(decision)}`),
    end && indent(inert(textOf(end.content)), '│ '),
  ];
  const state = end ? `${end.outcome}, ${count(Math.round(end.durationMs))} ms` : 'not finished';
  return `${oneLine(name)} (${state})\n${indent(body.filter(Boolean).join('\n'))}`;
}

export const inspectCommands: TerminalCommand[] = [
  {
    name: 'status',
    description: 'Show the project, the model and what is going on',
    duringRun: always,
    async run({ session }) {
      const { agent, activity, queue, opened } = session;
      const { writes } = await agent.pending();
      return table([
        ['Project', session.root],
        ['Session', agent.sessionId + (opened.conversations?.keepsCurrent ? ' (kept)' : '')],
        ['Model', `${agent.llmClient.model} (${agent.llmClient.provider})`],
        ['Mode', agent.permissionMode ?? 'none'],
        ...(opened.sandbox ? [['Sandbox', opened.sandbox]] : []),
        ['State', activity ? `${activity.phase}, ${elapsed(activity.elapsedMs)}` : 'idle'],
        ['Queue', plural(queue.messages.length, 'message') + (queue.paused ? ', paused' : '')],
        ['Unknown writes', count(writes.length)],
      ]);
    },
  },
  {
    name: 'tools',
    description: "List the model's tools, what will ask, and their rules",
    duringRun: always,
    run: ({ session }) => describeTools(session.agent, session.opened.permissions),
  },
  {
    name: 'details',
    description: 'Show the latest run, or the open question, in full',
    duringRun: always,
    styled: true,
    run({ session }) {
      const prompt = session.prompter.current;
      if (prompt) return prompt.fullText ?? prompt.text;
      const run = session.latestRun;
      if (!run) return 'No turn has run yet.';
      return [describeRun(run, session), ...[...run.calls.values()].map(describeCall)].join('\n\n');
    },
  },
  {
    name: 'usage',
    description: "Show the session's tokens and cost",
    duringRun: always,
    run({ session }) {
      const { usage } = session.agent;
      const cost = typeof usage.costUsd === 'number' ? dollars(usage.costUsd) : 'unknown, since a model has no price';
      const caveat = usage.complete ? '' : '\nThe provider did not report every call, so the real figures are higher.';
      return `${tokenTable(usage)}\nCost: ${cost}${caveat}`;
    },
  },
  {
    name: 'context',
    description: 'Show what fills the context window',
    duringRun: always,
    run({ session }) {
      const { window, reserve, instructions, tools, messages, total } = session.agent.contextBreakdown();
      return table([
        ['Instructions', count(instructions)],
        ['Tools', count(tools)],
        ['Messages', count(messages)],
        ['Next request', `about ${count(total)} of ${count(window)} tokens (${Math.round((total / window) * 100)}%)`],
        ['Kept for the reply', count(reserve)],
      ]);
    },
  },
];
