import { type Schema as JsonSchema, type SchemaDraft, Validator } from '@cfworker/json-schema';
import type { StandardJSONSchemaV1, StandardSchemaV1 } from '@standard-schema/spec';
import { ConfigError, errorMessage } from './errors.ts';
import { type Awaitable, copyJson, isRecord, type JsonObject } from './json.ts';

/** A Standard Schema that can describe itself as JSON Schema (zod 4, ArkType), or a plain JSON Schema. */
export type Schema<Value = unknown> = StandardSchemaV1<unknown, Value> | Readonly<Record<string, unknown>>;

export type Checked = { value: unknown; problem?: undefined } | { problem: string };

export interface CompiledSchema {
  json: JsonObject;
  check(value: unknown): Awaitable<Checked>;
}

const MOST_PROBLEMS_LISTED = 8;

// Tools that are made for each agent share a validator by sharing a frozen schema.
const compiledFrozen = new WeakMap<Schema, CompiledSchema>();

export function compileSchema(schema: Schema, owner: string): CompiledSchema {
  const compiled = compiledFrozen.get(schema) ?? compileAfresh(schema, owner);
  if (Object.isFrozen(schema)) compiledFrozen.set(schema, compiled);
  return compiled;
}

function compileAfresh(schema: Schema, owner: string): CompiledSchema {
  if (Object(schema) !== schema) throw new ConfigError(`${owner} needs a Standard Schema or a JSON Schema.`);
  try {
    return '~standard' in schema ? fromStandard(schema as StandardSchemaV1) : fromJsonSchema(schema as JsonObject);
  } catch (cause) {
    throw new ConfigError(`${owner} has a schema that cannot be used: ${errorMessage(cause)}`, { cause });
  }
}

function fromStandard(schema: StandardSchemaV1): CompiledSchema {
  const standard: StandardSchemaV1.Props & Partial<StandardJSONSchemaV1.Props> = schema['~standard'];
  if (!standard.jsonSchema) throw new Error('its library cannot write it as JSON Schema. Pass a JSON Schema instead.');
  const { $schema, ...json } = copyJson(standard.jsonSchema.input({ target: 'draft-2020-12' })) as JsonObject;
  return {
    json,
    async check(value) {
      const result = await standard.validate(value);
      if (!result.issues) return { value: result.value };
      return listProblems(
        result.issues.map(({ path = [], message }) => {
          const keys = path.map((segment) => String(typeof segment === 'object' ? segment.key : segment));
          return [keys.join('.'), message];
        }),
      );
    },
  };
}

function fromJsonSchema(schema: JsonObject): CompiledSchema {
  // The validator writes on the schema that it is given.
  const validator = new Validator(copyJson(schema) as JsonSchema, draftOf(schema), false);
  return {
    json: copyJson(schema),
    check(value) {
      const { valid, errors } = validator.validate(value);
      if (valid) return { value };
      const causes = errors.filter(({ keyword }) => !['properties', 'items', 'false', '$ref'].includes(keyword));
      return listProblems(
        (causes.length ? causes : errors).map((unit) => [unit.instanceLocation.slice(2), unit.error]),
      );
    },
  };
}

function draftOf({ $schema }: JsonObject): SchemaDraft {
  if (typeof $schema !== 'string') return '2020-12';
  if ($schema.includes('draft-04')) return '4';
  return $schema.includes('draft-0') ? '7' : '2020-12';
}

function listProblems(problems: [path: string, message: string][]): Checked {
  const lines = problems.slice(0, MOST_PROBLEMS_LISTED).map(([path, text]) => (path ? `${path}: ${text}` : text));
  return { problem: lines.map((line) => line.replace(/\.$/, '')).join('; ') };
}

/** Models write `null` for an optional argument that they mean to leave out. Returns `value` itself if none did. */
export function dropOptionalNulls(value: unknown, schema: unknown): unknown {
  if (!isRecord(schema)) return value;
  if (Array.isArray(value)) {
    const items = value.map((item) => dropOptionalNulls(item, schema.items));
    return items.some((item, index) => item !== value[index]) ? items : value;
  }
  const { properties, required } = schema;
  if (!isRecord(value) || !isRecord(properties)) return value;
  let result = value;
  for (const [key, given] of Object.entries(value)) {
    if (typeof given !== 'object' || !Object.hasOwn(properties, key)) continue;
    const isRequired = Array.isArray(required) && required.includes(key);
    const isUnwanted = given === null && !isRequired && !allowsNull(properties[key]);
    const kept = isUnwanted ? undefined : dropOptionalNulls(given, properties[key]);
    if (kept === given) continue;
    result = { ...result, [key]: kept };
    if (isUnwanted) delete result[key];
  }
  return result;
}

function allowsNull(schema: unknown): boolean {
  if (!isRecord(schema)) return false;
  const branches = [schema.anyOf, schema.oneOf].flat();
  return [schema.type].flat().includes('null') || [schema.enum].flat().includes(null) || branches.some(allowsNull);
}
