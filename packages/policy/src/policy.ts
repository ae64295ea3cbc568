import {
  ConfigError,
  checkOptionNames,
  type Extension,
  type ExtensionSession,
  type GatedCall,
  isRecord,
} from '@reins/core';
import { askRules, type ExplainFailure, type RuleDecision } from './decisions.ts';
import { earlierFrom } from './earlier.ts';
import type { LimitStore } from './limit-store.ts';
import { checkCharges, measure, reserveCharges } from './limits.ts';
import { nearNameWarnings } from './near-names.ts';
import { appliesTo, type DecidingRule, isLimit, type LimitRule, type Rule, type RuleCall } from './rules.ts';

/** The options of `createPolicy`. */
export interface PolicyOptions {
  /** The rules and limits, each with a name of its own. Their order does not matter. */
  rules: readonly Rule[];
  /** The store that keeps the limits' totals. A policy that has a limit needs one. */
  store?: LimitStore;
  /** Gives the time in epoch milliseconds. The default is the system clock. */
  now?: () => number;
}

/** A set of rules, as an extension. Any number of agents can share one, and an agent can have several. */
export interface Policy extends Extension {
  /** Its rules and limits. */
  readonly rules: readonly Rule[];
}

// A plugin may bring its own copy of this package.
const POLICY = Symbol.for('reins.policy');

/** Tells whether an extension was made by `createPolicy`. */
export function isPolicy(extension: unknown): extension is Policy {
  return isRecord(extension) && POLICY in extension;
}

/**
 * Makes an extension that judges every call by your rules, in sub-agents too. The strictest verdict wins.
 *
 * @example
 * const policy = createPolicy({
 *   store: sqliteLimitStore('limits.db'),
 *   rules: [
 *     rule('size', refund, ({ args }) => (args.amount <= 100 ? allow() : ask('That is over $100.', { role: 'manager' }))),
 *     limit('daily', refund, { amount: ({ args }) => args.amount, max: 5000, windowMs: 86_400_000 }),
 *   ],
 * });
 * const agent = new Agent({ llmClient, tools: [refund], extensions: [policy] });
 */
export function createPolicy(options: PolicyOptions): Policy {
  checkOptions(options);
  const { now = () => Date.now() } = options;
  const rules = Object.freeze([...options.rules]);
  // Only a limit uses the store, and `checkOptions` has refused a limit without one.
  const store = options.store as LimitStore;
  const rulesOf = indexByTool(rules);
  const warned = new Set<string>();

  /** A reservation replaces its holder's earlier one, so two policies of one agent must not share a holder. */
  function holderOf(toolName: string, writeId: string): string {
    return JSON.stringify([
      rulesOf(toolName)
        .limits.map(({ name }) => name)
        .sort(),
      writeId,
    ]);
  }

  function describe(call: GatedCall, session: ExtensionSession) {
    const time = now();
    if (!Number.isFinite(time)) throw new ConfigError("The policy's now() must return epoch milliseconds.");
    const ruleCall: RuleCall = Object.freeze({
      name: call.name,
      args: call.arguments,
      context: call.context,
      untrusted: call.untrusted ?? [],
      now: time,
      earlier: earlierFrom((toolName) => session.calls(toolName), time),
    });
    // An error can name a host or a customer, so it goes to the log and not to the model.
    const explain: ExplainFailure = (summary, error) => {
      session.logger.error(summary, { error });
      return summary;
    };
    return { ruleCall, explain };
  }

  function queryOf(call: GatedCall, { now: time }: RuleCall) {
    return { holder: holderOf(call.name, call.writeId ?? call.callId), now: time };
  }

  async function reserve(
    call: GatedCall & { hasHappened?: boolean },
    session: ExtensionSession,
    mayExceed: (rule: LimitRule) => boolean,
  ): Promise<RuleDecision[]> {
    const { limits } = rulesOf(call.name);
    if (limits.length === 0) return [];
    const { ruleCall, explain } = describe(call, session);
    const { charges, denials } = await measure(limits, ruleCall, explain);
    const binding = denials.filter(({ shadow }) => !shadow);
    if (binding.length > 0 && !call.hasHappened) return binding;
    const verdicts = await reserveCharges(store, charges, queryOf(call, ruleCall), mayExceed, explain);
    return verdicts.filter(({ shadow }) => !shadow);
  }

  const policy: Policy = {
    name: 'policy',
    repeatable: true,
    rules,
    rulesFor: (toolName) =>
      rules.filter((rule) => appliesTo(rule, toolName)).map(({ name, shadow }) => ({ name, shadow })),

    beforeTurn(_turn, session) {
      for (const warning of nearNameWarnings(rules, session.toolNames)) {
        if (warned.has(warning)) continue;
        warned.add(warning);
        session.logger.warn(warning);
        session.notify(warning);
      }
    },

    async decide(call, session) {
      const { deciding, limits } = rulesOf(call.name);
      if (deciding.length + limits.length === 0) return undefined;
      const { ruleCall, explain } = describe(call, session);
      const verdicts = await askRules(deciding, ruleCall, explain);
      if (limits.length === 0) return verdicts;
      const { charges, denials } = await measure(limits, ruleCall, explain);
      return [...verdicts, ...denials, ...(await checkCharges(store, charges, queryOf(call, ruleCall), explain))];
    },

    // The gate reserves for writes only, so a read is counted here. A read cannot wait again at this point, so one
    // that may have been approved is let through.
    beforeExecute(call, session) {
      if (call.sideEffect || rulesOf(call.name).limits.length === 0) return;
      return reserve(call, session, asksAbove).then(([denial]) => {
        if (denial) throw new Error(denial.reason);
      });
    },

    async reserve(write, session) {
      const isApproved = (rule: LimitRule) => asksAbove(rule) && write.approvedRules.includes(rule.name);
      const verdicts = await reserve(write, session, write.hasHappened ? () => true : isApproved);
      return verdicts.length > 0 ? verdicts : undefined;
    },

    async release({ name: toolName, writeId }) {
      if (rulesOf(toolName).limits.length > 0) await store.release(holderOf(toolName, writeId));
    },
  };
  return Object.assign(policy, { [POLICY]: true });
}

const asksAbove = ({ limit }: LimitRule) => limit.above?.action === 'ask';

/** Gives the rules of one tool without a search. */
export function indexByTool(rules: readonly Rule[]): (toolName: string) => {
  deciding: DecidingRule[];
  limits: LimitRule[];
} {
  const select = (toolName: string) => {
    const own = rules.filter((rule) => appliesTo(rule, toolName));
    return { deciding: own.filter((rule): rule is DecidingRule => !isLimit(rule)), limits: own.filter(isLimit) };
  };
  const named = new Map(rules.flatMap(({ tools }) => tools).map((toolName) => [toolName, select(toolName)]));
  const others = select('*');
  return (toolName) => named.get(toolName) ?? others;
}

function checkOptions(options: PolicyOptions): void {
  checkOptionNames('createPolicy', options, ['rules', 'store', 'now']);
  const { rules, store, now } = options;
  if (!Array.isArray(rules)) throw new ConfigError('createPolicy needs a list of rules.');
  if (now !== undefined && typeof now !== 'function') throw new ConfigError('createPolicy: now must be a function.');
  const names = new Set<string>();
  for (const [index, rule] of (rules as readonly Rule[]).entries()) {
    if (!isRecord(rule) || !rule.tools || !('decide' in rule || 'limit' in rule)) {
      throw new ConfigError(`createPolicy: rules[${index}] was not made by rule(…) or limit(…).`);
    }
    if (names.has(rule.name)) throw new ConfigError(`Two rules are named "${rule.name}".`);
    names.add(rule.name);
    if (isLimit(rule) && typeof store?.reserve !== 'function') {
      throw new ConfigError(
        `The limit "${rule.name}" needs a store. Give createPolicy one, such as sqliteLimitStore(path) or inMemoryLimitStore().`,
      );
    }
  }
}
