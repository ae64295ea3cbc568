import { type TokenCounts, textOf } from '@reins/core';
import { argumentLines, count, elapsed, indent, oneLine, plural, table, toolTable } from '../../display/format.ts';
import { inert, spelledOut } from '../../display/inert.ts';
import { explainDecision } from '../../display/narrator.ts';
import { always, type TerminalCommand } from './command.ts';

const tokenRow = (label: string, tokens: TokenCounts) => [
  label,
  ...[tokens.inputTokens, tokens.cacheReadTokens, tokens.outputTokens, tokens.reasoningTokens].map(count),
];

export const inspectCommands: TerminalCommand[] = [
  {
    name: 'status',
    description: 'Show the project, the model and what is going on',
    duringRun: always,
    async run({ session }) {
      const { agent, activity, queue } = session;
      const { writes } = await agent.pending();
      return table([
        ['Project', session.root],
        ['Session', agent.sessionId],
        ['Model', `${agent.llmClient.model} (${agent.llmClient.provider})`],
        ['Mode', agent.permissionMode ?? 'none'],
        ['State', activity ? `${activity.phase}, ${elapsed(activity.elapsedMs)}` : 'idle'],
        ['Queue', plural(queue.messages.length, 'message') + (queue.paused ? ', paused' : '')],
        ['Unknown writes', count(writes.length)],
      ]);
    },
  },
  {
    name: 'tools',
    description: 'List the tools that the model can call',
    duringRun: always,
    run: ({ session }) => toolTable(session.agent.tools),
  },
  {
    name: 'details',
    description: "Show the latest turn's calls, or the open question, in full",
    duringRun: always,
    styled: true,
    run({ session }) {
      const prompt = session.prompter.current;
      if (prompt) return prompt.fullText ?? prompt.text;
      const reports = [...session.narrator.calls.values()].map(({ name, arguments: args, decision, end }) => {
        const body = [
          spelledOut(argumentLines(args)),
          decision && inert(`Gate: ${decision.outcome}. ${explainDecision(decision)}`),
          end && indent(inert(textOf(end.content)), '│ '),
        ];
        const state = end ? `${end.outcome}, ${count(Math.round(end.durationMs))} ms` : 'not finished';
        return `${oneLine(name)} (${state})\n${indent(body.filter(Boolean).join('\n'))}`;
      });
      return reports.join('\n\n') || 'The latest turn called no tool.';
    },
  },
  {
    name: 'usage',
    description: "Show the session's tokens",
    duringRun: always,
    run({ session }) {
      const { usage } = session.agent;
      const tokens = table([
        ['Tokens', 'input', 'from cache', 'output', 'reasoning'],
        ...Object.entries(usage.byModel).map(([model, counts]) => tokenRow(model, counts)),
        tokenRow('Total', usage),
      ]);
      return usage.complete
        ? tokens
        : `${tokens}\nThe provider did not report every call, so the real figures are higher.`;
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
