import { allowLongIntegers } from './long-integers.ts';
import { listOf, type Node, stringOf } from './nodes.ts';

const TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null'];
const NUMBERS = [
  ...['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'],
  ...['minLength', 'maxLength', 'minItems', 'maxItems', 'minProperties', 'maxProperties'],
];

/**
 * The keywords of a schema that hold no other schema. Only well-formed ones that say something about a request are
 * kept: examples and extensions cost tokens, and a provider refuses the whole request for one malformed keyword.
 */
export function ownKeywords(schema: Node): Node {
  const result: Node = {};
  const types = [...new Set([schema.type].flat())].filter((type) => TYPES.includes(type as string));
  // Many 3.1 documents still use 3.0's keyword.
  if (schema.nullable === true && types.length && !types.includes('null')) types.push('null');
  if (types.length) result.type = types.length === 1 ? types[0] : types;

  const notes = [stringOf(schema.description) ?? stringOf(schema.title)];
  if (typeof schema.pattern === 'string') {
    if (isPattern(schema.pattern)) result.pattern = schema.pattern;
    else notes.push(`It must match ${schema.pattern}`);
  }
  if (schema.contentEncoding === 'base64') notes.push('Encoded as base64.');
  if (notes.some(Boolean)) result.description = notes.filter(Boolean).join(' ');

  if (listOf(schema.enum).length) result.enum = choicesOf(listOf(schema.enum), types);
  for (const keyword of ['const', 'default']) if (keyword in schema) result[keyword] = schema[keyword];
  for (const keyword of NUMBERS) if (typeof schema[keyword] === 'number') result[keyword] = schema[keyword];
  for (const keyword of ['uniqueItems', 'deprecated']) if (schema[keyword] === true) result[keyword] = true;
  if (typeof schema.format === 'string') result.format = schema.format;
  return allowLongIntegers(result);
}

/** YAML reads `enum: [1, 2]` as numbers even under `type: string`, and then no value would fit. */
function choicesOf(choices: readonly unknown[], types: readonly unknown[]): unknown[] {
  const isText = types.includes('string') && types.every((type) => type === 'string' || type === 'null');
  const typed = choices.map((choice) => (isText && choice !== null ? String(choice) : choice));
  return [...new Set(types.includes('null') ? [...typed, null] : typed)];
}

/** Documents hold patterns for Java, Ruby and Python too. The service checks those itself. */
function isPattern(pattern: string): boolean {
  try {
    new RegExp(pattern, 'u');
    return true;
  } catch {
    return false;
  }
}
