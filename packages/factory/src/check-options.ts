import { ConfigError, isRecord, type Tool } from '@reins/core';
import { API_FORMATS, type CreateAgentOptions, type EnvironmentOptions, STARTING_MODES } from './options.ts';

type Rule = [expected: string, holds: (value: unknown) => boolean];

const text: Rule = ['text', (value) => typeof value === 'string'];
const path: Rule = ['a path', (value) => typeof value === 'string' && value !== ''];
const flag: Rule = ['true or false', (value) => typeof value === 'boolean'];
const number: Rule = ['a number', Number.isFinite];
const record: Rule = ['an object', isRecord];
const list: Rule = ['a list', Array.isArray];
const names: Rule = ['a list of names', (value) => Array.isArray(value) && value.every(text[1])];
const callback: Rule = ['a function', (value) => typeof value === 'function'];
const oneOf = (choices: readonly unknown[]): Rule => [
  `one of ${choices.join(', ')}`,
  (value) => choices.includes(value),
];
const either = (...rules: Rule[]): Rule => [
  rules.map(([expected]) => expected).join(', or '),
  (value) => rules.some(([, holds]) => holds(value)),
];
const off: Rule = ['null', (value) => value === null];
const having = (method: string): Rule => [
  `an object with ${method}()`,
  (value) => isRecord(value) && typeof value[method] === 'function',
];

export const MODEL_RULES = {
  apiKey: text,
  baseUrl: text,
  model: text,
  temperature: number,
  maxTokens: number,
  apiFormat: oneOf(API_FORMATS),
  extraBody: record,
  promptCache: oneOf(['off', 'anthropic']),
  promptCacheTtl: oneOf(['5m', '1h']),
};

const AGENT_RULES: Record<keyof CreateAgentOptions, Rule> = {
  workingDirectory: path,
  ...MODEL_RULES,
  llmClient: having('generate'),
  transport: record,
  permissionMode: oneOf(STARTING_MODES),
  permissionEngine: having('decide'),
  planSession: record,
  maxContextTokens: number,
  compactionController: callback,
  extraTools: list,
  disableTools: names,
  enabledTools: names,
  builtins: either(flag, names),
  mcpManager: having('tools'),
  extraMcpServers: record,
  mcpRegistry: having('listServers'),
  projectInstructions: text,
  instructions: text,
  logger: having('warn'),
  memoryManager: having('save'),
  skillManager: having('load'),
  filesystem: having('read'),
  shell: having('run'),
  bgStore: either(record, off),
  sandboxPolicy: either(having('wrap'), off),
  replayConfig: either(record, off),
  enableBuiltinAgents: flag,
  authorize: callback,
  askUnlessAllowed: flag,
  commands: list,
  sessionStore: having('acquire'),
  sessionId: text,
  limits: record,
  extensions: list,
  agents: list,
  ledger: either(flag, record, off),
  allowCidrs: names,
  env: record,
  home: path,
  trustProject: flag,
  onWarning: callback,
};

const ENVIRONMENT_RULES: Record<keyof EnvironmentOptions, Rule> = { ...AGENT_RULES, envFile: flag, extraRules: list };

const EXCLUSIONS: [string, string[]][] = [
  ['llmClient', Object.keys(MODEL_RULES)],
  ['mcpManager', ['extraMcpServers', 'mcpRegistry']],
  ['permissionEngine', ['permissionMode', 'extraRules']],
  ['disableTools', ['enabledTools']],
];

/** No message quotes a value that is not one of a few choices, since it could be a key in the wrong place. */
export function checkValues(options: object, rules: Record<string, Rule>): void {
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(rules, name))
      throw new ConfigError(`${name} is not an option here. These are: ${Object.keys(rules).join(', ')}.`);
    const [expected, holds] = rules[name] as Rule;
    if (value === undefined || holds(value)) continue;
    const given = expected.startsWith('one of') ? `, not ${String(value)}` : '';
    throw new ConfigError(`The option ${name} must be ${expected}${given}.`);
  }
}

export function checkOptions(options: EnvironmentOptions, caller: 'createAgent' | 'discovery'): void {
  if (options?.workingDirectory === undefined) throw new ConfigError('The option workingDirectory is required.');
  checkValues(options, caller === 'createAgent' ? AGENT_RULES : ENVIRONMENT_RULES);
  const isGiven = (name: string) => Reflect.get(options, name) !== undefined;
  for (const [name, rivals] of EXCLUSIONS) {
    const given = isGiven(name) ? rivals.filter(isGiven) : [];
    if (given.length) throw new ConfigError(`${name} cannot be combined with ${given.join(', ')}. Leave one side out.`);
  }
  options.extraTools?.forEach(refuseReservedName);
}

export function refuseReservedName(tool: Tool): void {
  if (!/^(mcp_|plan_(save|finalize)$)/.test(tool?.name)) return;
  throw new ConfigError(
    `The tool name ${tool.name} is reserved, as are all that begin with mcp_ and the two plan tools.`,
  );
}

/** A copy in which `null` is left out, so that the default applies. The options in `kept` keep theirs. */
export function withoutNulls<Options extends object>(options: Options, kept: readonly string[] = []): Options {
  const entries = Object.entries(options).filter(([name, value]) => value !== null || kept.includes(name));
  return Object.fromEntries(entries) as Options;
}

/** Any iterable but text becomes an array. Other values come back as they are, for the check that follows. */
export function asList(value: unknown): unknown {
  const isIterable = typeof value === 'object' && value !== null && Symbol.iterator in value;
  return isIterable && !Array.isArray(value) ? [...(value as Iterable<unknown>)] : value;
}
