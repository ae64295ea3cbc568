import { ConfigError, errorMessage, isRecord } from '@reins/core';
import { upgrade } from '@scalar/openapi-upgrader';

/** An object in the document. Real documents break the specification, so nothing is assumed about its members. */
export type Node = Record<string, unknown>;

export const nodeOf = (value: unknown): Node => (isRecord(value) ? value : {});
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const stringOf = (value: unknown): string | undefined =>
  typeof value === 'string' && value.trim() ? value.trim() : undefined;

/** A private copy of the document, as OpenAPI 3.1. */
export async function readDocument(source: unknown): Promise<Node> {
  const document = await parse(source);
  if (!isRecord(document) || !(document.openapi ?? document.swagger)) {
    throw new ConfigError(
      'This is not an OpenAPI document: it has no "openapi" or "swagger" field. ' +
        'Pass the document itself, as an object or as JSON or YAML text, and not its path or address.',
    );
  }
  // Without quotes, YAML reads `2.0` and `3.0` as the numbers 2 and 3.
  const field = document.openapi ? 'openapi' : 'swagger';
  const version = String(document[field]).replace(/^\d$/, '$&.0');
  if (!(field === 'openapi' ? /^3\.[0-2](\.|$)/ : /^2\.0/).test(version))
    throw new ConfigError(`The document is ${field} ${version}. Reins reads Swagger 2.0 and OpenAPI 3.0 and 3.1.`);
  // Credentials must not travel in the clear only because a document names no scheme, or names http first.
  if (field === 'swagger' && (!listOf(document.schemes).length || listOf(document.schemes).includes('https')))
    document.schemes = ['https'];
  try {
    return upgrade({ ...document, [field]: version }, '3.1') as Node;
  } catch (cause) {
    throw new ConfigError(`The document is not valid ${field} ${version}: ${errorMessage(cause)}`, { cause });
  }
}

async function parse(source: unknown): Promise<unknown> {
  try {
    // The YAML parser reads JSON too, but takes fifty times as long and seven times the memory.
    if (typeof source === 'string' && source.trimStart().startsWith('{')) return JSON.parse(source.trimStart());
    const value = typeof source === 'string' ? (await import('yaml')).parse(source, YAML_OPTIONS) : source;
    // The upgrade writes on what it is given, and must meet each object once, even one that a YAML alias repeats.
    return JSON.parse(JSON.stringify(value ?? null));
  } catch (cause) {
    throw new ConfigError(`The OpenAPI document cannot be read: ${errorMessage(cause)}`, { cause });
  }
}

const YAML_OPTIONS = { merge: true, maxAliasCount: 10_000, logLevel: 'error' } as const;

/** What a `$ref` names. It throws for one that leaves the document, since nothing is ever fetched. */
export function targetOf(document: Node, ref: string): unknown {
  if (!ref.startsWith('#/'))
    throw new Error(`its $ref ${JSON.stringify(ref)} is outside the document. Bundle the document into one file`);
  let target: unknown = document;
  for (const segment of decodeURIComponent(ref).split('/').slice(1)) {
    const key = segment.replaceAll('~1', '/').replaceAll('~0', '~');
    if (Object(target) !== target || !Object.hasOwn(target as object, key))
      throw new Error(`its $ref ${JSON.stringify(ref)} leads nowhere`);
    target = (target as Node)[key];
  }
  return target;
}

/** The object itself, or the one at the end of its chain of references. Members beside a `$ref` win. */
export function follow(document: Node, value: unknown): Node {
  const seen = new Set<string>();
  let node = nodeOf(value);
  while (typeof node.$ref === 'string') {
    const { $ref, ...beside } = node;
    if (seen.has($ref)) throw new Error(`its $ref ${JSON.stringify($ref)} leads back to itself`);
    seen.add($ref);
    node = { ...nodeOf(targetOf(document, $ref)), ...beside };
  }
  return node;
}

/** A schema, and all that it brings in for the same value through references and these keywords. */
export function partsOf(document: Node, schemas: readonly unknown[], keywords = ['allOf', 'anyOf', 'oneOf']): Node[] {
  const parts = new Set(schemas.filter(isRecord));
  for (const part of parts) {
    const target = typeof part.$ref === 'string' ? targetOf(document, part.$ref) : undefined;
    for (const next of [target, ...keywords.flatMap((keyword) => listOf(part[keyword]))])
      if (isRecord(next)) parts.add(next);
  }
  return [...parts];
}
