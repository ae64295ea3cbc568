import {
  ConfigError,
  checkOptionValues,
  isRecord,
  nearestName,
  type OptionRule,
  optionRules,
  type Tool,
  withoutNulls,
} from '@reins/core';
import { MCP_TOOL_PREFIX, TOOL_NAMES } from '@reins/node-kit';
import {
  API_FORMATS,
  type CreateAgentOptions,
  type EnvironmentOptions,
  type ModelOptions,
  STARTING_MODES,
} from './options.ts';

const { callback, either, filled, flag, having, list, names, object, oneOf, text } = optionRules;
const path = filled('a path');
const number: OptionRule = ['a number', Number.isFinite];
const off: OptionRule = ['null', (value) => value === null];

export const MODEL_RULES: Record<keyof ModelOptions, OptionRule> = {
  apiKey: text,
  baseUrl: text,
  model: text,
  temperature: number,
  maxTokens: number,
  apiFormat: oneOf(API_FORMATS),
  extraBody: object,
  promptCache: oneOf(['off', 'anthropic']),
  promptCacheTtl: oneOf(['5m', '1h']),
  client: ["an instance of the vendor's SDK", isRecord],
  headers: object,
  price: object,
  contextWindow: number,
  structuredOutput: oneOf(['auto', 'native', 'prompt']),
  firstEventTimeoutMs: number,
  idleTimeoutMs: number,
  thinkingTimeoutMs: number,
  maxAttempts: number,
  retryDelayMs: number,
  fallbacks: ["a list of models' options", (value) => Array.isArray(value) && value.every(isRecord)],
};

const AGENT_RULES: Record<keyof CreateAgentOptions, OptionRule> = {
  workingDirectory: path,
  ...MODEL_RULES,
  llmClient: having('generate'),
  transport: object,
  permissionMode: oneOf(STARTING_MODES),
  permissionEngine: having('decide'),
  planSession: object,
  maxContextTokens: number,
  compactionController: callback,
  extraTools: list,
  disableTools: names,
  enabledTools: names,
  builtins: either(flag, names),
  mcpManager: having('tools'),
  extraMcpServers: object,
  mcpRegistry: having('listServers'),
  projectInstructions: text,
  instructions: text,
  logger: having('warn'),
  memoryManager: having('save'),
  skillManager: having('load'),
  filesystem: having('read'),
  shell: having('run'),
  bgStore: either(object, off),
  sandboxPolicy: either(having('wrap'), off),
  replayConfig: either(object, off),
  enableBuiltinAgents: flag,
  authorize: callback,
  askUnlessAllowed: flag,
  commands: list,
  sessionStore: having('acquire'),
  sessionId: text,
  limits: object,
  extensions: list,
  agents: list,
  ledger: either(flag, object, off),
  allowCidrs: names,
  env: object,
  home: path,
  trustProject: flag,
  onWarning: callback,
};

const ENVIRONMENT_RULES: Record<keyof EnvironmentOptions, OptionRule> = {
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

/** Gives a checked copy of the options, in which a list is an array and `null` is left out, unless it means "off". */
function checked(given: unknown, rules: Record<string, OptionRule>): Record<string, unknown> {
  if (!isRecord(given)) throw new ConfigError('The options must be an object.');
  const options: Record<string, unknown> = {};
  for (const [name, raw] of Object.entries(given)) {
    if (!Object.hasOwn(rules, name)) throw unknownOption(name, Object.keys(rules));
    const [, holds] = rules[name] as OptionRule;
    if (raw === undefined || (raw === null && !holds(null))) continue;
    options[name] = LISTS.includes(name) ? asList(raw) : raw;
  }
  checkOptionValues(options, rules);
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
