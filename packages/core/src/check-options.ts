import { compileTool } from './compiled-tool.ts';
import { ConfigError } from './errors.ts';
import { isRecord } from './json.ts';
import { checkMemberNames, checkNumberOption, checkOptionNames, nearestName, withoutNulls } from './option-checks.ts';
import { AGENT, EXTENSION, LIMIT_MINIMUMS, RUN_ALIASES, RUN_OPTIONS, TRANSPORT } from './option-names.ts';
import type { AgentOptions, Limits } from './options.ts';
import type { LlmClient } from './ports/llm-client.ts';

const COMMAND_NAME = /^[a-z][a-z0-9_-]{0,31}$/;
const LIMITS = Object.keys(LIMIT_MINIMUMS);

/**
 * Gives the options back without those that are `null`. Names that core does not know are let through, so that a
 * plugin's project can be spread into them, unless they are near misses.
 */
export function checkOptions<Options extends AgentOptions>(given: Options): Options {
  if (!isRecord(given)) throw new ConfigError('An agent needs an llmClient, such as openaiChat(…).');
  const options = withoutNulls(given);
  const { llmClient, tools = [], commands = [], extensions = [], limits, transport, sessionId } = options;
  checkOptionNames('An agent', options, AGENT.names, { allowOthers: true, aliases: AGENT.aliases });
  if (limits !== undefined) checkLimits(limits);
  checkLlmClient(llmClient, limits);
  for (const name of ['authorize', 'compactionController'] as const) {
    if (options[name] !== undefined && typeof options[name] !== 'function')
      throw new ConfigError(`${name} must be a function.`);
  }
  if (typeof (options.askUnlessAllowed ?? false) !== 'boolean')
    throw new ConfigError('askUnlessAllowed must be true or false.');
  if (sessionId !== undefined && (typeof sessionId !== 'string' || !sessionId || !sessionId.isWellFormed())) {
    throw new ConfigError('sessionId must be well-formed text, and not empty.');
  }
  checkNames('tools', tools);
  checkNames('commands', commands);
  checkNames('extensions', extensions);
  for (const tool of tools) compileTool(tool);
  for (const extension of extensions) checkMemberNames(`The extension ${extension.name}`, extension, EXTENSION);
  if (transport !== undefined) checkMemberNames('The transport', transport, TRANSPORT);
  for (const { name, run } of commands) {
    if (typeof name === 'string' && COMMAND_NAME.test(name) && typeof run === 'function') continue;
    throw new ConfigError(
      `The command ${JSON.stringify(name)} needs a run function and a name like [a-z][a-z0-9_-]{0,31}.`,
    );
  }
  checkNumberOption('maxContextTokens', options.maxContextTokens, { min: 1 });
  const setLimits = limits && withoutNulls(limits);
  return setLimits === limits ? options : { ...options, limits: setLimits };
}

export function checkLlmClient(client: LlmClient, limits: Limits | undefined): void {
  if (typeof client?.generate !== 'function')
    throw new ConfigError('An agent needs an llmClient, such as openaiChat(…).');
  const { price } = client;
  if (price && ![price.input, price.output, price.cacheRead ?? 0, price.cacheWrite ?? 0].every(isPrice))
    throw new ConfigError(`The price of ${client.model} needs input and output, in dollars for a million tokens.`);
  if (limits?.maxSessionCostUsd != null && !price) {
    throw new ConfigError(
      `limits.maxSessionCostUsd needs a price for ${client.model}, and for each of its fallbacks. Give the client price: { input, output }.`,
    );
  }
}

const isPrice = (dollars: number) => Number.isFinite(dollars) && dollars >= 0;

/** Gives the options of one of the agent's methods back without those that are `null`. */
export function checkRunOptions<Options extends object>(
  method: keyof typeof RUN_OPTIONS,
  given: Options | null | undefined,
): Options {
  if (given == null) return {} as Options;
  checkOptionNames(`${method}()`, given, RUN_OPTIONS[method], { allowOthers: true, aliases: RUN_ALIASES });
  return withoutNulls(given);
}

function checkLimits(limits: Limits): void {
  if (!isRecord(limits)) throw new ConfigError(`limits must be an object with any of: ${LIMITS.join(', ')}.`);
  for (const [name, value] of Object.entries(limits)) {
    if (!LIMITS.includes(name)) {
      const meant = nearestName(name, LIMITS);
      const hint = meant ? ` Did you mean ${meant}?` : '';
      throw new ConfigError(`limits.${name} is not a limit. These are: ${LIMITS.join(', ')}.${hint}`);
    }
    checkNumberOption(`limits.${name}`, value, { min: LIMIT_MINIMUMS[name as keyof Limits] });
  }
}

function checkNames(option: string, items: readonly { name: string; repeatable?: boolean }[]): void {
  if (!Array.isArray(items)) throw new ConfigError(`${option} must be a list.`);
  const seen = new Map<string, { repeatable?: boolean }>();
  for (const item of items) {
    if (!item) throw new ConfigError(`${option} has an empty entry.`);
    const namesake = seen.get(item.name);
    if (namesake && !(option === 'extensions' && namesake.repeatable && item.repeatable))
      throw new ConfigError(`Two ${option} are named ${item.name}.`);
    seen.set(item.name, item);
  }
}
