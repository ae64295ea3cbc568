import type { CompiledTool } from '../compiled-tool.ts';
import { errorMessage } from '../errors.ts';
import { copyJson, deepFreeze, isRecord, type JsonObject, sameJson } from '../json.ts';
import type { ToolCallPart } from '../messages.ts';
import { dropOptionalNulls } from '../schema.ts';

export interface Arguments {
  /** Before validation. */
  input: JsonObject;
  /** What the schema made of them, as frozen JSON: what the gate, a person and the journal see. */
  json: JsonObject;
  /** The same, as the tool's own copy. */
  value: unknown;
}

// Deeper nesting would overflow the stack of whatever walks the arguments next, on every later request.
const DEEPEST_NESTING = 100;

function flawOf(value: unknown, depth = 0): string | undefined {
  // JSON.parse reads 1e999 as Infinity, which a journal and an approver would see as null.
  if (typeof value === 'number' && !Number.isFinite(value)) return 'a number in them is too large';
  if (typeof value !== 'object' || value === null) return undefined;
  if (depth >= DEEPEST_NESTING) return `they are nested more than ${DEEPEST_NESTING} deep`;
  return Object.values(value).reduce<string | undefined>((flaw, child) => flaw ?? flawOf(child, depth + 1), undefined);
}

/** JSON that was cut off is never completed. */
export function parseArguments(text: string): Pick<ToolCallPart, 'arguments' | 'invalidArguments'> {
  const invalid = (invalidArguments: string) => ({ arguments: {}, invalidArguments });
  try {
    const value: unknown = /\S/.test(text) ? (JSON.parse(text) ?? {}) : {};
    if (!isRecord(value)) return invalid('they are not a JSON object');
    const flaw = flawOf(value);
    return flaw ? invalid(flaw) : { arguments: deepFreeze(value as JsonObject) };
  } catch (error) {
    return invalid(`they are not valid JSON (${errorMessage(error)})`);
  }
}

/** Resolves to the problem, as text, when they do not fit. */
export async function validateArguments({ schema }: CompiledTool, given: JsonObject): Promise<Arguments | string> {
  const input = deepFreeze(dropOptionalNulls(given, schema.json) as JsonObject);
  try {
    const checked = await schema.check(structuredClone(input));
    if (checked.problem !== undefined) return checked.problem;
    const { value } = checked;
    return { input, value, json: sameJson(value, input) ? input : deepFreeze(copyJson(value as JsonObject)) };
  } catch (error) {
    return errorMessage(error);
  }
}

/**
 * The arguments that are on record as `json`, ready to run. A schema may transform its input, or default to a new
 * value each time, or both, so each form is tried. `undefined` when today's schema makes something else of them.
 */
export async function reviveArguments(
  tool: CompiledTool,
  json: JsonObject,
  input = json,
): Promise<Arguments | undefined> {
  for (const candidate of [input, json, { ...json, ...input }]) {
    const args = await validateArguments(tool, candidate);
    if (typeof args !== 'string' && sameJson(args.json, json)) return args;
  }
  return undefined;
}
