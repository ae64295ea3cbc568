import { essenceOf, isJson } from './media-types.ts';
import { follow, listOf, type Node, nodeOf, stringOf } from './nodes.ts';
import type { Operation } from './operations.ts';
import type { Settings } from './options.ts';
import type { SchemaWriter } from './schema.ts';
import { type Style, styleOf } from './styles.ts';

/** A parameter whose value the model gives. */
export interface Parameter extends Style {
  in: 'path' | 'query';
  /** Its name among the tool's arguments. */
  argument: string;
  required: boolean;
  schema: Node;
}

export const PATH_VARIABLE = /\{([^{}]+)\}/g;

// Anthropic refuses a request in which any tool has an argument with another kind of name.
const ARGUMENT_NAME = /^[\w.-]{1,64}$/;

/** The parameters of the path and of the operation, whose own replace the path's. */
export function declaredParameters(document: Node, { pathItem, node }: Operation): Node[] {
  const all = [...listOf(pathItem.parameters), ...listOf(node.parameters)].map((item) => follow(document, item));
  const stray = all.find((parameter) => !['path', 'query', 'header', 'cookie'].includes(String(parameter.in)));
  if (stray)
    throw new Error(`its parameter ${stray.name} is in ${stray.in}, and not in a path, query, header or cookie`);
  return [...new Map(all.map((parameter) => [`${parameter.in} ${parameter.name}`, parameter])).values()];
}

/** The names under which the document says that a key is sent. */
export function keyNames(document: Node, place: 'header' | 'query'): string[] {
  const schemes = Object.values(nodeOf(nodeOf(document.components).securitySchemes)).map(nodeOf);
  return schemes.filter((scheme) => scheme.type === 'apiKey' && scheme.in === place).map(({ name }) => String(name));
}

/** `hidden` are the query parameters that the host gives. `taken` are the names of the tool's other arguments. */
export function modelParameters(
  declared: readonly Node[],
  { path, writer, hidden, taken }: { path: string; writer: SchemaWriter; hidden: string[]; taken: string[] },
): Parameter[] {
  const variables = new Set(Array.from(path.matchAll(PATH_VARIABLE), ([, name]) => name));
  const chosen: Node[] = [
    ...Array.from(variables, (name) => ({
      ...(declared.find((other) => other.in === 'path' && other.name === name) ?? { schema: { type: 'string' } }),
      ...{ name, in: 'path', required: true },
    })),
    ...declared.filter((parameter) => parameter.in === 'query' && !hidden.includes(String(parameter.name))),
  ];
  const names = new Set(taken);
  return chosen.map((parameter) => {
    const name = String(parameter.name);
    const place = parameter.in as Parameter['in'];
    let argument = ARGUMENT_NAME.test(name) ? name : plainName(name);
    const isTaken = () => names.has(argument) || (argument !== name && chosen.some((other) => other.name === argument));
    for (let count = 1; isTaken(); count++) argument = `${plainName(name)}_${place}${count > 1 ? count : ''}`;
    names.add(argument);

    const [mediaType = '', media = parameter] = Object.entries(nodeOf(parameter.content))[0] ?? [];
    const style = styleOf(name, parameter, place === 'path' ? 'simple' : 'form');
    if (isJson(essenceOf(mediaType))) style.style = 'json';
    const schema = writer.write(nodeOf(media).schema);
    if (stringOf(parameter.description)) schema.description = stringOf(parameter.description);
    return { ...style, in: place, argument, required: parameter.required === true, schema };
  });
}

function plainName(name: string): string {
  return (name.match(/[\w.-]+/g)?.join('_') ?? 'value').slice(0, 54);
}

/**
 * The required headers whose value the document gives. The model sets no header and no cookie, so this throws if the
 * operation needs another, and the host sends none.
 */
export function fixedHeaders(document: Node, declared: readonly Node[], settings: Settings): Record<string, string> {
  // The specification says to ignore parameters with the first three names.
  const ignored = ['accept', 'content-type', 'authorization', settings.idempotencyHeader?.toLowerCase()];
  const headers: Record<string, string> = {};
  for (const parameter of declared) {
    const name = String(parameter.name);
    if (parameter.in !== 'header' && parameter.in !== 'cookie') continue;
    if (parameter.required !== true || ignored.includes(name.toLowerCase())) continue;
    const schema = follow(document, parameter.schema);
    const value = schema.const ?? schema.default ?? (listOf(schema.enum).length === 1 ? listOf(schema.enum)[0] : null);
    if (parameter.in === 'header' && value !== null) headers[name] = String(value);
    else if (!settings.headers)
      throw new Error(`it needs the ${parameter.in} ${name}. Send it with the headers option`);
  }
  return headers;
}
