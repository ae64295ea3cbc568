import { ConfigError } from '@reins/core';
import { agentToolName } from '@reins/node-kit';

/** A sub-agent that the model can hand a task to. */
export interface AgentDefinition {
  /** Its name, of letters, digits, hyphens and underscores. Its tool is `agent_<name>`, with hyphens as underscores. */
  name: string;
  /** When to use it, in words for the parent's model. */
  description: string;
  /** Its system prompt. It does not get the parent's. */
  instructions?: string;
  /** The names of the parent's tools that it may use. By default it may use all of them, and with `[]` none. */
  tools?: readonly string[];
  /** The model calls that it may make. Default 15. */
  maxTurns?: number;
  /** Another model on the parent's endpoint. */
  model?: string;
  /** Another sampling temperature than the parent's. */
  temperature?: number;
}

export function toolNameOf({ name }: AgentDefinition): string {
  return agentToolName(name);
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
