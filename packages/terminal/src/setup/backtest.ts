import type { JsonObject } from '@reins/core';
import { count, indent, oneLine, plural, table } from '../display/format.ts';
import { inert } from '../display/inert.ts';

/** What a policy would have said to stored calls. The result of `backtest` from `@reins/policy` is one. */
interface BacktestReport {
  /** Each stored call, with the verdict of the binding rules. */
  calls: readonly { sessionId: string; action?: string }[];
  /** Each rule's count of verdicts, with some calls that it would have denied or asked about. */
  byRule: Readonly<
    Record<
      string,
      Record<'allow' | 'ask' | 'deny', number> & {
        shadow: boolean;
        examples: readonly {
          sessionId: string;
          name: string;
          arguments: JsonObject;
          action: string;
          reason?: string;
        }[];
      }
    >
  >;
}

/** Formats a backtest as a table by rule, with examples, as text that is safe to print. */
export function formatBacktest({ calls, byRule }: BacktestReport): string {
  const total = (wanted: string) => count(calls.filter(({ action }) => action === wanted).length);
  const sessions = new Set(calls.map(({ sessionId }) => sessionId)).size;
  const rules = Object.entries(byRule).map(([name, rule]) => ({
    ...rule,
    name: rule.shadow ? `${name} (shadow)` : name,
  }));
  const examples = rules.flatMap(({ name, examples: shown }) => {
    const lines = shown.map(
      (call) =>
        `${call.action}: ${call.name} ${oneLine(JSON.stringify(call.arguments), 200)}\n` +
        indent(`${oneLine(call.reason ?? '', 300)}\nIn session ${oneLine(call.sessionId, 200)}`),
    );
    return lines.length ? `${name}\n${indent(lines.join('\n'))}` : [];
  });
  return inert(
    [
      `Of ${plural(calls.length, 'call')} in ${plural(sessions, 'session')}, the rules would have denied ${total('deny')} and asked about ${total('ask')}.`,
      table([
        ['Rule', 'deny', 'ask', 'allow'],
        ...rules.map(({ name, deny, ask, allow }) => [name, ...[deny, ask, allow].map(count)]),
      ]),
      ...examples,
      'Nothing was changed. A backtest does not show what the model would have done after a refusal.',
    ].join('\n\n'),
  );
}
