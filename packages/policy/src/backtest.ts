import {
  ConfigError,
  type EarlierCall,
  errorMessage,
  type JsonObject,
  readCalls,
  type SessionQuery,
  type SessionStore,
  type StoredCall,
} from '@reins/core';
import { askRules, type ExplainFailure, type RuleDecision } from './decisions.ts';
import { earlierFrom, frozen } from './earlier.ts';
import { inMemoryLimitStore } from './in-memory-store.ts';
import { type Charge, checkCharges, measure, reserveCharges } from './limits.ts';
import { indexByTool, isPolicy, type Policy } from './policy.ts';
import type { Rule, RuleCall } from './rules.ts';
import type { Verdict } from './verdicts.ts';

/** A stored call, with what the rules would have said about it. */
export interface BacktestCall {
  /** The id of its session. */
  sessionId: string;
  /** The call's id. */
  callId: string;
  /** The tool's name. */
  name: string;
  /** The call's arguments. */
  arguments: JsonObject;
  /** The strictest verdict of the binding rules, or `undefined` if none of them has an opinion. */
  action: Verdict['action'] | undefined;
  /** The names of the rules that gave that verdict. */
  rules: string[];
  /** The reasons that those rules gave. */
  reason: string | undefined;
}

/** What one rule would have said, whatever the other rules said. */
export interface RuleReport {
  /** The number of calls that it allows. */
  allow: number;
  /** The number of calls for which it asks. */
  ask: number;
  /** The number of calls that it denies. */
  deny: number;
  /** Whether it is a shadow rule, which is left out of each call's `action`. */
  shadow: boolean;
  /** The first three calls that it denies, and then the first three for which it asks. */
  examples: (Omit<BacktestCall, 'action' | 'rules' | 'reason'> & Pick<Verdict, 'action' | 'reason'>)[];
}

/** The result of `backtest`. */
export interface Backtest {
  /** Every stored call, oldest first. */
  calls: BacktestCall[];
  /** A report for each rule, by its name. */
  byRule: Record<string, RuleReport>;
}

/** Which sessions a backtest reads, and how. */
export interface BacktestQuery extends SessionQuery {
  /** The names of your untrusted tools. It matters only for sessions from Reins 0.1, which did not record them. */
  untrustedTools?: readonly string[];
}

/** A call that the rules have judged. Its limits wait until the calls of all sessions are in order. */
interface Judged {
  call: Pick<BacktestCall, 'sessionId' | 'callId' | 'name' | 'arguments'>;
  at: number;
  /** The attempts at an idempotent write share one. */
  writeId: string;
  mayHaveHappened: boolean;
  decisions: RuleDecision[];
  charges: Charge[];
}

const STRICTEST_FIRST = ['deny', 'ask', 'allow'] as const;
const EXAMPLES = 3;

// The reader of a backtest wrote the rules, so here the error is shown.
const explain: ExplainFailure = (summary, error) => `${summary} ${errorMessage(error)}`;

/**
 * Says what a policy would have said about each call in stored sessions, as of the time of that call. It changes
 * nothing. Limits start from zero, and count each call that happened unless the rules deny it.
 * It cannot show what the model would have done after a refusal.
 *
 * @example
 * const { byRule } = await backtest(policy, sqliteSessionStore('sessions.db'));
 * console.table(byRule, ['allow', 'ask', 'deny']);
 */
export async function backtest(
  policy: Policy | readonly Policy[],
  sessionStore: SessionStore,
  { untrustedTools, ...query }: BacktestQuery = {},
): Promise<Backtest> {
  const rules = rulesIn([policy].flat());
  const rulesOf = indexByTool(rules);
  const judged: Judged[] = [];
  for (const { sessionId } of await sessionStore.list(query)) {
    const stored = await readCalls(sessionStore, sessionId, { untrustedTools });
    const successes = successesByTool(stored);
    for (const call of stored.filter(({ invalid }) => !invalid)) {
      const { callId, name, at, outcome, writeId = callId } = call;
      const { deciding, limits } = rulesOf(name);
      const ruleCall = asOfThen(call, successes);
      const verdicts = await askRules(deciding, ruleCall, explain);
      const { charges, denials } = await measure(limits, ruleCall, explain);
      judged.push({
        call: { sessionId, callId, name, arguments: call.arguments },
        at,
        writeId,
        mayHaveHappened: outcome === 'ok' || outcome === 'unknown',
        decisions: [...verdicts, ...denials],
        charges,
      });
    }
  }
  judged.sort((left, right) => left.at - right.at);
  await applyLimits(judged);
  return { calls: judged.map(summarize), byRule: reportByRule(rules, judged) };
}

function rulesIn(policies: readonly Policy[]): Rule[] {
  if (!policies.every(isPolicy)) throw new ConfigError('backtest needs a policy that createPolicy made.');
  const rules = policies.flatMap((policy) => policy.rules);
  const repeated = rules.find((rule, index) => rules.findIndex(({ name }) => name === rule.name) !== index);
  if (repeated) throw new ConfigError(`Two of the policies have a rule named "${repeated.name}". Rename one of them.`);
  return rules;
}

function successesByTool(stored: readonly StoredCall[]): Map<string, EarlierCall[]> {
  const byTool = new Map<string, EarlierCall[]>();
  for (const { name, callId, arguments: args, outcome, result, resultUntrusted, at, endedSeq } of stored) {
    // An attempt that another one settled has no result of its own, and is no second effect.
    if (outcome !== 'ok' || result === undefined || endedSeq === undefined) continue;
    if (!byTool.has(name)) byTool.set(name, []);
    byTool.get(name)?.push({ callId, args, result, untrusted: resultUntrusted, at, seq: endedSeq });
  }
  return byTool;
}

function asOfThen(call: StoredCall, successes: Map<string, EarlierCall[]>): RuleCall {
  const { name, context, untrusted, at } = call;
  const wasKnown = ({ callId, seq }: EarlierCall) => seq > call.clearedSeq && seq < call.seq && callId !== call.callId;
  const earlier = earlierFrom((toolName) => successes.get(toolName)?.filter(wasKnown) ?? [], at);
  return Object.freeze({ name, args: frozen(call.arguments), context, untrusted, now: at, earlier });
}

async function applyLimits(judged: readonly Judged[]): Promise<void> {
  const store = inMemoryLimitStore();
  for (const { call, at, writeId, charges, decisions, mayHaveHappened } of judged) {
    const query = { holder: JSON.stringify([call.sessionId, writeId]), now: at };
    decisions.push(...(await checkCharges(store, charges, query, explain)));
    const isDenied = decisions.some(({ action, shadow }) => action === 'deny' && !shadow);
    if (mayHaveHappened && !isDenied) await reserveCharges(store, charges, query, () => true, explain);
  }
}

function summarize({ call, decisions }: Judged): BacktestCall {
  const binding = decisions.filter(({ shadow }) => !shadow);
  const action = STRICTEST_FIRST.find((strictest) => binding.some(({ action }) => action === strictest));
  const winners = binding.filter((decision) => decision.action === action);
  const reasons = [...new Set(winners.map(({ reason }) => reason))];
  return { ...call, action, rules: winners.map(({ rule }) => rule), reason: action && reasons.join(' ') };
}

function reportByRule(rules: readonly Rule[], judged: readonly Judged[]): Backtest['byRule'] {
  const reports = new Map<string, RuleReport>(
    rules.map(({ name, shadow }) => [name, { allow: 0, ask: 0, deny: 0, shadow, examples: [] }]),
  );
  for (const action of STRICTEST_FIRST) {
    for (const { call, decisions } of judged) {
      for (const { rule, reason } of decisions.filter((decision) => decision.action === action)) {
        const report = reports.get(rule) as RuleReport;
        report[action] += 1;
        if (action !== 'allow' && report[action] <= EXAMPLES) report.examples.push({ ...call, action, reason });
      }
    }
  }
  return Object.fromEntries(reports);
}
