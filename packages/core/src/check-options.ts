import { compileTool } from './compiled-tool.ts';
import { ConfigError } from './errors.ts';
import type { AgentOptions } from './options.ts';

const COMMAND_NAME = /^[a-z][a-z0-9_-]{0,31}$/;
const LIMITS = ['maxIterations', 'timeoutMs', 'cleanupMs', 'maxSessionTokens', 'approvalTtlMs', 'reserveTokens'];
const MAY_BE_ZERO = ['cleanupMs', 'reserveTokens', 'maxSessionTokens'];

/** Options that core does not know are let through, so that a plugin's project can be spread into them. */
export function checkOptions(options: AgentOptions): void {
  const { llmClient, tools = [], commands = [], extensions = [], limits = {}, authorize, sessionId } = options ?? {};
  if (typeof llmClient?.generate !== 'function')
    throw new ConfigError('An agent needs an llmClient, such as openaiChat(…).');
  if (authorize !== undefined && typeof authorize !== 'function')
    throw new ConfigError('authorize must be a function.');
  if (sessionId !== undefined && (typeof sessionId !== 'string' || !sessionId || !sessionId.isWellFormed())) {
    throw new ConfigError('sessionId must be well-formed text, and not empty.');
  }
  checkNames('tools', tools);
  checkNames('commands', commands);
  checkNames('extensions', extensions);
  for (const tool of tools) compileTool(tool);
  for (const { name, run } of commands) {
    if (typeof name === 'string' && COMMAND_NAME.test(name) && typeof run === 'function') continue;
    throw new ConfigError(
      `The command ${JSON.stringify(name)} needs a run function and a name like [a-z][a-z0-9_-]{0,31}.`,
    );
  }
  for (const [name, value] of Object.entries(limits)) {
    if (!LIMITS.includes(name))
      throw new ConfigError(`limits.${name} is not a limit. These are: ${LIMITS.join(', ')}.`);
    checkAmount(`limits.${name}`, value, MAY_BE_ZERO.includes(name) ? 0 : 1);
  }
  checkAmount('maxContextTokens', options.maxContextTokens, 1);
}

function checkNames(option: string, items: readonly { name: string }[]): void {
  if (!Array.isArray(items)) throw new ConfigError(`${option} must be a list.`);
  const seen = new Set<string>();
  for (const item of items) {
    if (!item || seen.has(item.name)) {
      throw new ConfigError(item ? `Two ${option} are named ${item.name}.` : `${option} has an empty entry.`);
    }
    seen.add(item.name);
  }
}

function checkAmount(name: string, value: unknown, least: number): void {
  if (value === undefined || (typeof value === 'number' && value >= least)) return;
  throw new ConfigError(`${name} must be a number of ${least} or more, not ${String(value)}.`);
}
