import { ConfigError, isRecord, nearestName, type Tool, withoutNulls } from '@reins/core';
import { MCP_TOOL_PREFIX, TOOL_NAMES } from '@reins/node-kit';
import {
  API_FORMATS,
  type CreateAgentOptions,
  type EnvironmentOptions,
  type ModelOptions,
  STARTING_MODES,
} from './options.ts';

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

export const MODEL_RULES: Record<keyof ModelOptions, Rule> = {
  apiKey: text,
  baseUrl: text,
  model: text,
  temperature: number,
  maxTokens: number,
  apiFormat: oneOf(API_FORMATS),
  extraBody: record,
  promptCache: oneOf(['off', 'anthropic']),
  promptCacheTtl: oneOf(['5m', '1h']),
  client: ["an instance of the vendor's SDK", isRecord],
  headers: record,
  price: record,
  contextWindow: number,
  structuredOutput: oneOf(['auto', 'native', 'prompt']),
  firstEventTimeoutMs: number,
  idleTimeoutMs: number,
  thinkingTimeoutMs: number,
  maxAttempts: number,
  retryDelayMs: number,
  fallbacks: ["a list of models' options", (value) => Array.isArray(value) && value.every(isRecord)],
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

const ENVIRONMENT_RULES: Record<keyof EnvironmentOptions, Rule> = {
  ...AGENT_RULES,
  envFile: flag,
  hideEnvFile: flag,
  knownProviders: flag,
  extraRules: list,
};

const LISTS = [
  'extraTools',
  'disableTools',
  'enabledTools',
  'builtins',
  'commands',
  'extensions',
  'agents',
  'allowCidrs',
  'extraRules',
  'fallbacks',
];

const EXCLUSIONS: [string, string[]][] = [
  ['llmClient', Object.keys(MODEL_RULES)],
  ['mcpManager', ['extraMcpServers', 'mcpRegistry']],
  ['permissionEngine', ['permissionMode', 'extraRules']],
  ['disableTools', ['enabledTools']],
];

/**
 * Gives a checked copy of the options, in which a list is an array and `null` is left out, unless it means "off".
 * No message quotes a value that is not one of a few choices, since it could be a key in the wrong place.
 */
function checked(given: unknown, rules: Record<string, Rule>): Record<string, unknown> {
  if (!isRecord(given)) throw new ConfigError('The options must be an object.');
  const options: Record<string, unknown> = {};
  for (const [name, raw] of Object.entries(given)) {
    if (!Object.hasOwn(rules, name)) throw unknownOption(name, Object.keys(rules));
    const [expected, holds] = rules[name] as Rule;
    if (raw === undefined || (raw === null && !holds(null))) continue;
    const value = LISTS.includes(name) ? asList(raw) : raw;
    if (!holds(value)) {
      const found = expected.startsWith('one of') ? `, not ${String(value)}` : '';
      throw new ConfigError(`The option ${name} must be ${expected}${found}.`);
    }
    options[name] = value;
  }
  return options;
}

function unknownOption(name: string, known: string[]): ConfigError {
  const meant = nearestName(name, known, { tools: 'extraTools', root: 'workingDirectory', cwd: 'workingDirectory' });
  const hint = meant ? `Did you mean ${meant}?` : `These are: ${known.join(', ')}.`;
  return new ConfigError(`${name} is not an option here. ${hint}`);
}

export function checkModelOptions(given: unknown): Partial<ModelOptions> {
  return checked(given, MODEL_RULES);
}

export function checkAgentOptions<Context>(given: unknown): CreateAgentOptions<Context> {
  const options = checked(given ?? {}, AGENT_RULES);
  if (options.workingDirectory === undefined) throw new ConfigError('The option workingDirectory is required.');
  return checkCombination(options);
}

export function checkEnvironmentOptions<Context>(given: unknown): EnvironmentOptions<Context> {
  return checkCombination({ workingDirectory: '.', ...checked(given ?? {}, ENVIRONMENT_RULES) });
}

function checkCombination<Options>(options: Record<string, unknown>): Options {
  for (const [name, rivals] of EXCLUSIONS) {
    const given = name in options ? rivals.filter((rival) => rival in options) : [];
    if (given.length) throw new ConfigError(`${name} cannot be combined with ${given.join(', ')}. Leave one side out.`);
  }
  (options.extraTools as Tool[] | undefined)?.forEach(refuseReservedName);
  if (isRecord(options.limits)) options.limits = withoutNulls(options.limits);
  return options as Options;
}

export function refuseReservedName(tool: Tool): void {
  const name = String(tool?.name);
  if (name.startsWith(MCP_TOOL_PREFIX) || name === TOOL_NAMES.planSave || name === TOOL_NAMES.planFinalize) {
    throw new ConfigError(`The tool name ${name} is reserved, as are all that begin with mcp_ and the two plan tools.`);
  }
}

/** Any iterable but text becomes an array. Other values come back as they are, for the check that follows. */
export function asList(value: unknown): unknown {
  const isIterable = typeof value === 'object' && value !== null && Symbol.iterator in value;
  return isIterable && !Array.isArray(value) ? [...(value as Iterable<unknown>)] : value;
}
