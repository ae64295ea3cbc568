import { isRecord, type Json, type JsonObject } from '@reins/core';

/** Keywords under which an object can have properties that its own `properties` does not list. */
const OPENING_KEYWORDS = ['allOf', 'patternProperties', 'prefixItems', 'if', 'dependentSchemas'];
const TYPING_KEYWORDS = ['type', 'enum', 'const', '$ref', 'anyOf', 'oneOf'];
const SCHEMA_MAPS = ['properties', '$defs', 'definitions'];
const PLAIN_KEYWORDS = ['type', 'enum', 'const', '$ref', 'required', 'title', 'description'];

/**
 * An output schema in the form that constrained decoding takes, in which no object allows further properties. It is
 * undefined where that would shut out the answers that were meant, as with a map. Of the constraints on values, such
 * as `minimum`, only those that `keeps` accepts stay. Core still checks the answer against the original.
 */
export function closedSchema(
  schema: JsonObject,
  keeps: (keyword: string, value: Json) => boolean,
): JsonObject | undefined {
  let fits = true;

  function close(node: Json): JsonObject {
    if (!isRecord(node) || !canClose(node)) {
      fits = false;
      return {};
    }
    const closed: JsonObject = {};
    for (const [keyword, value] of Object.entries(node)) {
      if (SCHEMA_MAPS.includes(keyword) && isRecord(value)) {
        closed[keyword] = Object.fromEntries(Object.entries(value).map(([name, child]) => [name, close(child)]));
      } else if ((keyword === 'anyOf' || keyword === 'oneOf') && Array.isArray(value)) closed.anyOf = value.map(close);
      else if (keyword === 'items') closed.items = close(value);
      else if (PLAIN_KEYWORDS.includes(keyword) || keeps(keyword, value)) closed[keyword] = value;
    }
    if (node.properties) closed.additionalProperties = false;
    return closed;
  }

  const closed = close(schema);
  return fits ? closed : undefined;
}

function canClose(node: JsonObject): boolean {
  if (OPENING_KEYWORDS.some((keyword) => keyword in node)) return false;
  if (!TYPING_KEYWORDS.some((keyword) => keyword in node)) return false;
  const { type, properties, required, additionalProperties = false, items, anyOf, oneOf, $ref } = node;
  const types = [type].flat();
  if (types.includes('array') && !items) return false;
  if (!isRecord(properties)) return !types.includes('object');
  if (additionalProperties !== false || anyOf || oneOf || $ref) return false;
  if (Object.keys(properties).length === 0) return 'additionalProperties' in node;
  return !Array.isArray(required) || required.every((name) => Object.hasOwn(properties, String(name)));
}
