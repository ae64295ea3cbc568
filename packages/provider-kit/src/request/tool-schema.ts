import { isRecord, type Json, type JsonObject } from '@reins/core';

const SUBSCHEMA_MAPS = ['properties', '$defs', 'definitions'];
const SUBSCHEMAS = ['items', 'prefixItems', 'additionalProperties', 'anyOf', 'oneOf', 'allOf'];
const MAX_ROOT_DEPTH = 8;

const objectOr = (value: Json | undefined): JsonObject => (isRecord(value) ? value : {});
const listOr = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);

/**
 * A schema that providers accept: a plain object at the root, and `items` on every array. It may allow more than
 * the original does, which is safe, because core validates arguments against the original.
 */
export function portableSchema(schema: JsonObject): JsonObject {
  const { $schema, not, enum: choices, ...root } = flatten(schema, schema, 0);
  return withItems({ ...root, type: 'object', properties: root.properties ?? {} }) as JsonObject;
}

function flatten(schema: JsonObject, root: JsonObject, depth: number): JsonObject {
  const { $ref, allOf, anyOf, oneOf, ...own } = schema;
  if (!($ref || allOf || anyOf || oneOf) || depth > MAX_ROOT_DEPTH) return own;
  const flattenAll = (list: Json[]) => list.map((branch) => flatten(objectOr(branch), root, depth + 1));
  const musts = [own, ...flattenAll([...listOr(allOf), ...(typeof $ref === 'string' ? [resolve($ref, root)] : [])])];
  const options = flattenAll([...listOr(anyOf), ...listOr(oneOf)]);
  const inEveryOption = (name: Json) => options.every((option) => listOr(option.required).includes(name));
  const required = [
    ...musts.flatMap((part) => listOr(part.required)),
    ...listOr(options[0]?.required).filter(inEveryOption),
  ];
  return { ...own, properties: mergeProperties([...musts, ...options]), required: [...new Set(required)] };
}

function resolve(pointer: string, root: JsonObject): Json {
  return pointer
    .split('/')
    .slice(1)
    .reduce<Json>((node, key) => objectOr(node)[key.replaceAll('~1', '/').replaceAll('~0', '~')] ?? {}, root);
}

function mergeProperties(schemas: readonly JsonObject[]): JsonObject {
  const entries = schemas.flatMap((schema) => Object.entries(objectOr(schema.properties)));
  const merged = Array.from(
    Map.groupBy(entries, ([name]) => name),
    ([name, named]) => {
      const forms = [...new Map(named.map(([, form]) => [JSON.stringify(form), form])).values()];
      return [name, forms.length === 1 ? forms[0] : { anyOf: forms }];
    },
  );
  return Object.fromEntries(merged);
}

function withItems(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(withItems);
  if (!isRecord(schema)) return schema;
  const copy = { ...schema };
  if (copy.type === 'array' || listOr(copy.type).includes('array')) copy.items ??= {};
  for (const key of SUBSCHEMAS) if (copy[key]) copy[key] = withItems(copy[key]);
  for (const key of SUBSCHEMA_MAPS) {
    if (!copy[key]) continue;
    copy[key] = Object.fromEntries(
      Object.entries(objectOr(copy[key])).map(([name, child]) => [name, withItems(child)]),
    );
  }
  return copy;
}
