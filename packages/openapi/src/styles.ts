import { isRecord, ToolError } from '@reins/core';
import type { Node } from './nodes.ts';

/** How a value is written into a path, a query or a form. */
export interface Style {
  name: string;
  /** One of OpenAPI's styles, or `json` for a parameter that has JSON `content`. */
  style: string;
  explode: boolean;
}

/** A name as it is, and a value that is encoded already. */
export type Pair = [name: string, encoded: string];

const DELIMITERS: Record<string, string> = { spaceDelimited: '%20', pipeDelimited: '%7C', tabDelimited: '%09' };

export function styleOf(name: string, { style, explode }: Node, usual: 'simple' | 'form'): Style {
  const chosen = typeof style === 'string' ? style : usual;
  return { name, style: chosen, explode: typeof explode === 'boolean' ? explode : chosen === 'form' };
}

export const asText = (value: unknown) => (typeof value === 'object' ? JSON.stringify(value) : String(value));

export function encode(value: unknown): string {
  const text = asText(value);
  if (!text.isWellFormed()) throw new ToolError('A value holds half of a Unicode character. Nothing was sent.');
  return encodeURIComponent(text);
}

const entriesOf = (value: Node) => Object.entries(value).filter(([, item]) => item !== null);

/** The encoded items of a list, the names and values of an object in turn, or the one value. */
function itemsOf(value: unknown): string[] {
  return (isRecord(value) ? entriesOf(value).flat() : [value].flat().filter((item) => item !== null)).map(encode);
}

export function pathText(value: unknown, { name, style, explode }: Style): string {
  if (style === 'json') return encode(JSON.stringify(value));
  const hasNames = explode && isRecord(value);
  const items = hasNames ? entriesOf(value).map((entry) => entry.map(encode).join('=')) : itemsOf(value);
  if (style === 'label') return `.${items.join(explode ? '.' : ',')}`;
  if (style !== 'matrix') return items.join(DELIMITERS[style] ?? ',');
  if (hasNames) return items.map((item) => `;${item}`).join('');
  return (explode ? items : [items.join(',')]).map((item) => `;${encode(name)}${item && `=${item}`}`).join('');
}

function queryPairs(value: unknown, { name, style, explode }: Style): Pair[] {
  if (value === undefined || value === null) return [];
  if (style === 'json') return [[name, encode(JSON.stringify(value))]];
  if (style === 'deepObject') return deepPairs(name, value);
  if (explode && isRecord(value))
    return entriesOf(value).flatMap(([key, item]) => [item].flat().map((one): Pair => [key, encode(one)]));
  const items = itemsOf(value);
  if (explode || !items.length) return items.map((item) => [name, item]);
  return [[name, items.join(DELIMITERS[style] ?? ',')]];
}

/** The specification stops at one level. Below it, this writes what Stripe, Rails, PHP and Express read. */
function deepPairs(name: string, value: unknown): Pair[] {
  if (value === null) return [];
  if (typeof value !== 'object') return [[name, encode(value)]];
  return Object.entries(value).flatMap(([key, item]) => {
    if (/[[\]]/.test(key)) throw new ToolError(`A key of ${name} holds a square bracket. Nothing was sent.`);
    return deepPairs(`${name}[${key}]`, item);
  });
}

/**
 * Writes several values as one query or form. An exploded object brings names that the model chose, and none of them
 * may pose as another field: rules and people judged that field by its own argument.
 */
export function pairsOf(fields: readonly [Style, unknown][], reserved: readonly string[]): Pair[] {
  return fields.flatMap(([style, value]) => {
    const pairs = queryPairs(value, style);
    for (const [name] of pairs) {
      const stem = name.replace(/\[.*/s, '');
      const isOwn = name === style.name || stem === style.name;
      if (!isOwn && (reserved.includes(name) || reserved.includes(stem) || stem === '_method'))
        throw new ToolError(`${style.name} cannot hold the key ${name}, which names another field. Nothing was sent.`);
    }
    return pairs;
  });
}

export const joinPairs = (pairs: readonly Pair[]) => pairs.map(([name, text]) => `${encode(name)}=${text}`).join('&');
