import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { ConfigError, errorMessage, type Logger, silentLogger } from '@reins/core';
import { errorCode, parseYamlObject, readTextFile, splitFrontMatter } from '@reins/node-kit';

export interface AgentDefinition {
  /** Letters, digits, hyphens and underscores. The tool is `agent_<name>`, with hyphens as underscores. */
  name: string;
  /** Tells the parent's model when to use it. */
  description: string;
  instructions?: string;
  /** Which of the parent's tools it may use. Left out, all of them; empty, none. */
  tools?: readonly string[];
  /** Its limit of model calls. Default 15. */
  maxTurns?: number;
  /** Another model on the parent's endpoint. */
  model?: string;
  temperature?: number;
}

export function toolNameOf({ name }: AgentDefinition): string {
  return `agent_${name.replaceAll('-', '_')}`;
}

const isText = (value: unknown) => typeof value === 'string' && value.trim() !== '';
const optional = (test: (value: unknown) => boolean) => (value: unknown) => value === undefined || test(value);

const FIELDS: Record<keyof AgentDefinition, [isValid: (value: unknown) => boolean, expected: string]> = {
  name: [
    (value) => typeof value === 'string' && /^[\w-]{1,58}$/.test(value),
    'up to 58 letters, digits, hyphens and underscores',
  ],
  description: [isText, 'text that says when to use the agent'],
  instructions: [optional((value) => typeof value === 'string'), 'text'],
  tools: [optional((value) => Array.isArray(value) && value.every(isText)), 'a list of tool names'],
  maxTurns: [optional((value) => Number.isInteger(value) && Number(value) > 0), 'a whole number, 1 or more'],
  model: [optional(isText), "a model's name"],
  temperature: [optional((value) => typeof value === 'number' && value >= 0 && value <= 2), 'a number from 0 to 2'],
};

/** `spell` gives a field's name as its author wrote it. */
export function checkDefinition(fields: object, source: string, spell = (field: string) => field): AgentDefinition {
  const unknown = Object.keys(fields).find((field) => !Object.hasOwn(FIELDS, field));
  if (unknown) throw new ConfigError(`${source}: "${unknown}" is not one of ${Object.keys(FIELDS).join(', ')}.`);
  for (const [field, [isValid, expected]] of Object.entries(FIELDS)) {
    if (!isValid(Reflect.get(fields, field))) throw new ConfigError(`${source}: ${spell(field)} must be ${expected}.`);
  }
  return fields as AgentDefinition;
}

/** Reads `.reins/agents/*.md` under `root`. A file that cannot be used is named in a warning, and skipped. */
export async function loadAgentDefinitions({
  root,
  logger = silentLogger,
}: {
  root: string;
  logger?: Logger;
}): Promise<AgentDefinition[]> {
  const directory = join(root, '.reins', 'agents');
  const names = await readdir(directory).catch((error) => {
    if (errorCode(error) !== 'ENOENT') logger.warn(`No sub-agent is loaded from ${directory}: ${errorMessage(error)}`);
    return [];
  });
  const definitions = new Map<string, AgentDefinition>();
  for (const name of names.filter((candidate) => /^[^.].*\.md$/i.test(candidate)).sort()) {
    const path = join(directory, name);
    try {
      const definition = await readDefinition(path, logger);
      const toolName = toolNameOf(definition);
      if (definitions.has(toolName)) throw new ConfigError(`${path}: another file already defines ${toolName}.`);
      definitions.set(toolName, definition);
    } catch (error) {
      logger.warn(`A sub-agent is skipped. ${errorMessage(error)}`);
    }
  }
  return [...definitions.values()];
}

async function readDefinition(path: string, logger: Logger): Promise<AgentDefinition> {
  const { yaml, body } = splitFrontMatter(((await readTextFile(path)) ?? '').trimStart());
  if (yaml === undefined) throw new ConfigError(`${path} must begin with front matter between two lines of "---".`);
  const { name, description, tools, max_turns, model, temperature, ...rest } = await parseYamlObject(yaml, path);
  const ignored = Object.keys(rest);
  // Passing over a misspelt or foreign limit on tools would hand the agent all of them.
  const limit = ignored.find((key) => /tool/i.test(key));
  if (limit) throw new ConfigError(`${path}: "${limit}" is not known. List the tools that it may use under "tools".`);
  if (ignored.length) logger.warn(`${path}: ${ignored.join(', ')} has no effect.`);
  const fields = {
    name: name ?? basename(path).slice(0, -'.md'.length),
    description: typeof description === 'string' ? description.trim() : description,
    instructions: body.replaceAll('\r\n', '\n'),
    tools: typeof tools === 'string' || tools === null ? (tools?.match(/[^\s,]+/g) ?? []) : tools,
    maxTurns: max_turns ?? undefined,
    model: model === 'inherit' ? undefined : (model ?? undefined),
    temperature: temperature ?? undefined,
  };
  return checkDefinition(fields, path, (field) => (field === 'maxTurns' ? 'max_turns' : field));
}
