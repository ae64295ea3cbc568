import { type Awaitable, ConfigError, checkOptionNames, type Tool, type Untyped } from '@reins/core';
import { isAmount } from './amounts.ts';
import { isVerdict, type Verdict } from './verdicts.ts';

/** A tool, a tool's name, a list of these, or `'*'` for every tool. */
export type Tools = Tool | string | readonly (Tool | string)[];

/** The type of the arguments of some tools, as rules get them. They are untyped for a tool given by its name. */
export type ArgsOf<Named> = Named extends readonly (infer One)[]
  ? ArgsOf<One>
  : Named extends Tool<infer Args>
    ? AsJson<Args>
    : Untyped;

/** Rules judge the arguments that the journal keeps, so they see the same values in every process. */
type AsJson<Value> = 0 extends 1 & Value
  ? Untyped
  : Value extends Date | bigint
    ? string
    : Value extends string | number | boolean
      ? Value
      : Value extends object
        ? { readonly [Key in keyof Value]: AsJson<Value[Key]> }
        : Value;

/** A successful call that the session made before the one that is being judged. */
export interface PastCall<Args = Untyped> {
  /** The arguments that it ran with. */
  args: Args;
  /** What it returned: parsed where that is JSON, and otherwise the text. */
  result: Untyped;
  /** Whether the result holds outsiders' words. */
  untrusted: boolean;
}

/** A call, as a rule sees it. */
export interface RuleCall<Args = Untyped> {
  /** The tool's name. */
  name: string;
  /** The arguments, which fit the tool's schema. The model wrote them. */
  args: Args;
  /** The `context` that the host gave the turn, such as who is asking. The model cannot change it. */
  context: Untyped;
  /** The names of the untrusted tools whose results the conversation has seen. */
  untrusted: readonly string[];
  /** The time of the call, in epoch milliseconds. Use it in place of the clock, so that a backtest is right. */
  now: number;
  /**
   * Gives the session's successful calls of some tools since the last `clear()`, oldest first.
   * With `withinMs`, it gives only the calls that ended less than that many milliseconds ago.
   */
  earlier<const Named extends Tools>(tools: Named, options?: { withinMs?: number }): Promise<PastCall<ArgsOf<Named>>[]>;
}

/** The options of `rule`. */
export interface RuleOptions {
  /** Whether the rule is only being tried. Events and the audit show its verdicts, but it decides nothing. */
  shadow?: boolean;
}

/** The options of `limit`. */
export interface LimitOptions<Args = Untyped> extends RuleOptions {
  /** The largest total that is within the limit. */
  max: number;
  /** The milliseconds for which each call counts. */
  windowMs: number;
  /** Gives what a call adds to the total. By default each call adds 1. */
  amount?(call: RuleCall<Args>): Awaitable<number>;
  /** Gives the key that has a total of its own, such as a customer's id. By default there is one total. */
  per?(call: RuleCall<Args>): Awaitable<string | number | undefined>;
  /** The verdict on a call that would take the total above `max`: an `ask` or a `deny`. The default is a deny. */
  above?: Verdict;
}

/** What every kind of rule has. */
interface NamedRule {
  /** The name that approvals, events and the audit show. */
  readonly name: string;
  /** The names of the tools that it judges, or `'*'` for all of them. */
  readonly tools: readonly string[] | '*';
  /** Whether it is only reported. */
  readonly shadow: boolean;
}

export interface DecidingRule extends NamedRule {
  /** Judges a call. */
  decide(call: RuleCall): Awaitable<Verdict | undefined | false>;
}

export interface LimitRule extends NamedRule {
  /** What the limit counts, and how much it admits. */
  readonly limit: LimitOptions;
}

/** One rule of a policy, made by `rule` or `limit`. */
export type Rule = DecidingRule | LimitRule;

/**
 * Makes a rule that judges each call of some tools. `decide` returns a verdict, or `undefined` or `false` for no
 * opinion. If it throws or returns anything else, the call is denied. It can be asked several times about one call.
 *
 * @example
 * rule('large', refund, ({ args }) => args.amount > 5000 && ask('That is over $5,000.', { role: 'manager' }));
 */
export function rule<const Named extends Tools>(
  name: string,
  tools: Named,
  decide: (call: RuleCall<ArgsOf<Named>>) => Awaitable<Verdict | undefined | false>,
  options: RuleOptions = {},
): Rule {
  checkOptionNames(`The rule "${name}"`, options, ['shadow']);
  const named = namedRule(name, tools, options);
  if (typeof decide !== 'function') throw new ConfigError(`The rule "${name}" needs a function that judges a call.`);
  return Object.freeze({ ...named, decide });
}

/**
 * Makes a rule that bounds a total over a rolling window, across all the sessions that share the policy's store.
 * The total is stored under the limit's name. Within `max`, a limit has no opinion.
 *
 * @example
 * limit('daily', refund, { amount: ({ args }) => args.amount, per: ({ args }) => args.customer, max: 500, windowMs: 86_400_000 });
 */
export function limit<const Named extends Tools>(
  name: string,
  tools: Named,
  options: LimitOptions<ArgsOf<Named>>,
): Rule {
  const owner = `The limit "${name}"`;
  checkOptionNames(owner, options, ['max', 'windowMs', 'amount', 'per', 'above', 'shadow']);
  const { max, windowMs, above } = options;
  if (!isAmount(max)) throw new ConfigError(`${owner}: max must be a number of 0 or more.`);
  if (typeof windowMs !== 'number' || !(windowMs > 0)) {
    throw new ConfigError(`${owner}: windowMs must be a positive number.`);
  }
  for (const key of ['amount', 'per'] as const) {
    if (options[key] === undefined || typeof options[key] === 'function') continue;
    throw new ConfigError(`${owner}: ${key} must be a function of the call.`);
  }
  if (above !== undefined && (!isVerdict(above) || above.action === 'allow')) {
    throw new ConfigError(`${owner}: above must be ask(…) or deny(…).`);
  }
  return Object.freeze({ ...namedRule(name, tools, options), limit: { ...options } });
}

export function isLimit(rule: Rule): rule is LimitRule {
  return 'limit' in rule;
}

export function appliesTo({ tools }: Rule, toolName: string): boolean {
  return tools === '*' || tools.includes(toolName);
}

export function namesOf(tools: Tools, owner: string): readonly string[] | '*' {
  const list: readonly (Tool | string)[] = Array.isArray(tools) ? tools : [tools];
  const names = list.map((tool) => (typeof tool === 'string' ? tool : tool?.name));
  if (names.length === 0 || names.some((name) => typeof name !== 'string' || !name)) {
    throw new ConfigError(`${owner} needs a tool, a tool's name, a list of these, or '*'.`);
  }
  if (names.includes('*')) return '*';
  // A pattern would match no tool, and so the rule would silently bind nothing.
  const pattern = names.find((name) => name.includes('*'));
  if (pattern) throw new ConfigError(`${owner} has the pattern ${pattern}. List the tools, or use '*' by itself.`);
  return [...new Set(names)];
}

function namedRule(name: string, tools: Tools, { shadow = false }: RuleOptions): NamedRule {
  if (typeof name !== 'string' || !name.trim()) throw new ConfigError('A rule needs a name as its first argument.');
  if (typeof shadow !== 'boolean') throw new ConfigError(`The rule "${name}": shadow must be true or false.`);
  return { name, tools: namesOf(tools, `The rule "${name}"`), shadow };
}
