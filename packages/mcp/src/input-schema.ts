import { isRecord } from '@reins/core';

type Schema = Record<string, unknown>;

const MOST_SCHEMA_LENGTH = 100_000;
const MOST_BRANCHES = 256;

const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function isUsablePattern(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern, 'u'));
  } catch {
    return false;
  }
}

function follow(reference: unknown, root: Schema): unknown[] {
  if (typeof reference !== 'string' || !reference.startsWith('#/')) return [];
  const keys = reference.slice(2).split('/');
  return [keys.reduce<unknown>((value, key) => (isRecord(value) ? value[key] : undefined), root)];
}

/** The properties that a schema or any of its branches allows, and those that every valid value has. */
function flatten(root: Schema): { properties: Schema; required: unknown[] } {
  const variants = new Map<string, Map<string, unknown>>();
  let visited = 0;
  function requiredBy(schema: unknown): unknown[] {
    if (!isRecord(schema)) return [];
    if (++visited > MOST_BRANCHES) throw new Error('Its input schema has too many branches, or refers to itself.');
    for (const [name, property] of Object.entries(isRecord(schema.properties) ? schema.properties : {})) {
      variants.set(name, (variants.get(name) ?? new Map()).set(JSON.stringify(property), property));
    }
    const byAll = [...follow(schema.$ref, root), ...listIn(schema.allOf)].flatMap(requiredBy);
    const [first = [], ...others] = [...listIn(schema.oneOf), ...listIn(schema.anyOf)].map(requiredBy);
    return [
      ...listIn(schema.required),
      ...byAll,
      ...first.filter((name) => others.every((list) => list.includes(name))),
    ];
  }
  const required = [...new Set(requiredBy(root))];
  const merged = [...variants].map(([name, forms]) => [
    name,
    forms.size > 1 ? { anyOf: [...forms.values()] } : [...forms.values()][0],
  ]);
  return { properties: Object.fromEntries(merged), required };
}

/**
 * A tool's input schema in the form that every provider takes: an object with properties and no union at the root.
 * What it loses only makes it more lenient, and the server checks the arguments again.
 */
export function portableSchema(inputSchema: unknown): Schema {
  const json = JSON.stringify(inputSchema ?? {});
  if (json.length > MOST_SCHEMA_LENGTH)
    throw new Error(`Its input schema is longer than ${MOST_SCHEMA_LENGTH} characters.`);
  // Servers in other languages write patterns that JavaScript cannot compile.
  const schema: unknown = JSON.parse(json, (key, value) =>
    key === 'pattern' && typeof value === 'string' && !isUsablePattern(value) ? undefined : value,
  );
  if (!isRecord(schema) || ![schema.type ?? 'object'].flat().includes('object')) {
    throw new Error('Its input schema does not describe an object.');
  }
  const { oneOf, anyOf, allOf, $ref, not, enum: values, required: _, ...rest } = schema;
  const { properties, required } = flatten(schema);
  return { ...rest, type: 'object', properties, ...(required.length > 0 && { required }) };
}
