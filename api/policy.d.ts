import { Awaitable, Extension, JsonObject, PermissionDecision, Schema, SessionQuery, SessionStore, Tool, Untyped } from "@reins/core";
import { ContractCase } from "@reins/core/testing";
interface LimitClaim {
  counter: string;
  amount: bigint;
  max?: bigint;
  expiresAt: number;
}
interface LimitQuery {
  holder: string;
  now: number;
}
interface LimitReservation {
  reserved: boolean;
  used: bigint[];
}
interface LimitStore {
  used(counters: readonly string[], query: LimitQuery): Promise<bigint[]>;
  reserve(claims: readonly LimitClaim[], query: LimitQuery): Promise<LimitReservation>;
  release(holder: string): Promise<void>;
}
type Verdict = Omit<PermissionDecision, 'source' | 'rule' | 'shadow'>;
interface AskOptions {
  role?: string;
  count?: number;
  notRequester?: boolean;
  editable?: readonly string[];
  overdueAfterMs?: number;
  expireAfterMs?: number;
}
export declare function allow(reason?: string): Verdict;
export declare function deny(reason: string): Verdict;
export declare function ask(reason: string, options?: AskOptions): Verdict;
type Tools = Tool | string | readonly (Tool | string)[];
type ArgsOf<Named> = Named extends readonly (infer One)[] ? ArgsOf<One> : Named extends Tool<infer Args> ? AsJson<Args> : Untyped;
type AsJson<Value> = 0 extends 1 & Value ? Untyped : Value extends Date | bigint ? string : Value extends string | number | boolean ? Value : Value extends object ? { readonly [Key in keyof Value]: AsJson<Value[Key]>; } : Value;
interface PastCall<Args = Untyped> {
  args: Args;
  result: Untyped;
  untrusted: boolean;
}
interface RuleCall<Args = Untyped> {
  name: string;
  args: Args;
  context: Untyped;
  untrusted: readonly string[];
  now: number;
  earlier<const Named extends Tools>(tools: Named, options?: {
    withinMs?: number;
  }): Promise<PastCall<ArgsOf<Named>>[]>;
}
interface RuleOptions {
  shadow?: boolean;
}
interface LimitOptions<Args = Untyped> extends RuleOptions {
  max: number;
  windowMs: number;
  amount?(call: RuleCall<Args>): Awaitable<number>;
  per?(call: RuleCall<Args>): Awaitable<string | number | undefined>;
  above?: Verdict;
}
interface NamedRule {
  readonly name: string;
  readonly tools: readonly string[] | '*';
  readonly shadow: boolean;
}
interface DecidingRule extends NamedRule {
  decide(call: RuleCall): Awaitable<Verdict | undefined | false>;
}
interface LimitRule extends NamedRule {
  readonly limit: LimitOptions;
}
type Rule = DecidingRule | LimitRule;
export declare function rule<const Named extends Tools>(name: string, tools: Named, decide: (call: RuleCall<ArgsOf<Named>>) => Awaitable<Verdict | undefined | false>, options?: RuleOptions): Rule;
export declare function limit<const Named extends Tools>(name: string, tools: Named, options: LimitOptions<ArgsOf<Named>>): Rule;
interface PolicyOptions {
  rules: readonly Rule[];
  store?: LimitStore;
  now?: () => number;
}
interface Policy extends Extension {
  readonly rules: readonly Rule[];
}
export declare function isPolicy(extension: unknown): extension is Policy;
export declare function createPolicy(options: PolicyOptions): Policy;
interface BacktestCall {
  sessionId: string;
  callId: string;
  name: string;
  arguments: JsonObject;
  action: Verdict['action'] | undefined;
  rules: string[];
  reason: string | undefined;
}
interface RuleReport {
  allow: number;
  ask: number;
  deny: number;
  shadow: boolean;
  examples: (Omit<BacktestCall, 'action' | 'rules' | 'reason'> & Pick<Verdict, 'action' | 'reason'>)[];
}
interface Backtest {
  calls: BacktestCall[];
  byRule: Record<string, RuleReport>;
}
interface BacktestQuery extends SessionQuery {
  untrustedTools?: readonly string[];
}
export declare function backtest(policy: Policy | readonly Policy[], sessionStore: SessionStore, { untrustedTools, ...query }?: BacktestQuery): Promise<Backtest>;
interface Span {
  start: number;
  end: number;
}
interface TextFinder {
  readonly replacement: string;
  find(text: string): Iterable<Span>;
}
export declare const cardNumbers: TextFinder;
export declare function inMemoryLimitStore(): LimitStore;
interface QuarantineOptions {
  output: Schema;
  instructions: string;
}
export declare function quarantine<Args, Context>(read: Tool<Args, Context>, options: QuarantineOptions): Tool<Args, Context>;
export declare function scrub(...patterns: readonly (RegExp | TextFinder)[]): Extension;
declare namespace sqlite_d_exports {
  export {
    SqliteLimitStore,
    sqliteLimitStore,
  };
}
interface SqliteLimitStore extends LimitStore {
  close(): void;
}
declare function sqliteLimitStore(path: string): SqliteLimitStore;
declare namespace testing_d_exports {
  export {
    limitStoreContract,
  };
}
declare function limitStoreContract(create: () => Awaitable<LimitStore>): ContractCase[];
export {
  type AskOptions,
  type Backtest,
  type BacktestCall,
  type BacktestQuery,
  type LimitClaim,
  type LimitOptions,
  type LimitQuery,
  type LimitReservation,
  type LimitStore,
  type PastCall,
  type Policy,
  type PolicyOptions,
  type QuarantineOptions,
  type Rule,
  type RuleCall,
  type RuleOptions,
  type RuleReport,
  type Tools,
  type Verdict,
  sqlite_d_exports as sqlite,
  testing_d_exports as testing,
};
