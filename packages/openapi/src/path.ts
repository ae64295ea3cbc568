import { ToolError } from '@reins/core';
import type { Node } from './nodes.ts';
import type { Operation } from './operations.ts';
import { PATH_VARIABLE, type Parameter } from './parameters.ts';
import { asText, pathText } from './styles.ts';

// A proxy may decode a path before it tidies it, and Java's servers drop what follows a semicolon.
const DOT_SEGMENT = /(^|[/\\]|%2f|%5c)(\.|%2e){1,2}($|[/\\;]|%2f|%5c)/i;

/** Some documents tell operations apart by a query or a fragment in the path. */
const segmentsOf = (path: string) =>
  path
    .replace(/[?#].*/s, '')
    .replace(/^\//, '')
    .split('/');

const refuse = (why: string) => new ToolError(`${why} Nothing was sent.`);

/** The operation's path with the model's values in it. It throws if they would lead anywhere else. */
export function fillPath(
  operation: Operation,
  parameters: readonly Parameter[],
  args: Node,
  all: readonly Operation[],
): string {
  const template = segmentsOf(operation.path);
  const filled = template.map((segment) => {
    const text = segment.replace(PATH_VARIABLE, (_, name) => {
      const parameter = parameters.find((other) => other.in === 'path' && other.name === name) as Parameter;
      const value = args[parameter.argument] ?? '';
      const written = pathText(value, parameter);
      if (!written) throw refuse(`${parameter.argument} cannot be empty, since it is part of the path.`);
      if (DOT_SEGMENT.test(asText(value)))
        throw refuse(`${parameter.argument} cannot hold "." or ".." as a part of the path.`);
      return written;
    });
    if (text !== segment && DOT_SEGMENT.test(text)) throw refuse(`${segment} cannot be "." or "..".`);
    return text;
  });
  const rival = all.find(
    (other) => other.method === operation.method && wins(segmentsOf(other.path), template, filled),
  );
  if (rival) throw refuse(`With these values the path is ${rival.path}, which is another operation.`);
  return `/${filled.join('/')}`;
}

/** Whether a service would route the path to `other`, as it sends `/orders/{id}` with `export` to `/orders/export`. */
function wins(other: readonly string[], own: readonly string[], filled: readonly string[]): boolean {
  const isFixed = (segment = '') => !segment.includes('{');
  if (other.length !== own.length) return false;
  const matches = other.every(
    (segment, at) => !isFixed(segment) || segment.toLowerCase() === filled[at]?.toLowerCase(),
  );
  const fork = other.findIndex((segment, at) => isFixed(segment) !== isFixed(own[at]));
  return matches && fork >= 0 && isFixed(other[fork]);
}
