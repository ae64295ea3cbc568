import { ConfigError, errorMessage, type Tool, type Untyped } from '@reins/core';
import { checkedAddress, serverOf } from './address.ts';
import { readDocument } from './document.ts';
import { operationTool } from './operation-tool.ts';
import { infoOf, listOperations, operationsNamed, routeOf } from './operations.ts';
import { type OpenApiOptions, settingsOf } from './options.ts';

/**
 * Makes a tool of each operation in a Swagger 2.0 or OpenAPI 3 document, which is an object, or JSON or YAML text.
 * GET and HEAD are reads, and every other method is a write. An operation that cannot be a tool is left out with a
 * warning, or is a `ConfigError` if `include` names it.
 *
 * @example
 * const tools = await openapiTools(await readFile('openapi.yaml', 'utf8'), {
 *   baseUrl: 'https://shop.example.com/api',
 *   include: ['getOrder', 'createRefund'],
 *   headers: (context) => ({ authorization: `Bearer ${tokenOf(context.user)}` }),
 * });
 */
export async function openapiTools<Context = Untyped>(
  document: string | object,
  options: OpenApiOptions<Context> = {},
): Promise<Tool<Untyped, Context>[]> {
  const settings = settingsOf(options);
  const { include, untrusted = false, logger } = settings;
  const baseUrl = settings.baseUrl === undefined ? undefined : checkedAddress('baseUrl', settings.baseUrl);
  const source = await readDocument(document);
  const all = listOperations(source, (message) => logger.warn(message));
  if (!all.length) throw new ConfigError('The OpenAPI document has no operations under "paths".');

  const named = typeof include === 'object' ? operationsNamed('include', include, all) : undefined;
  const reads = operationsNamed('reads', settings.reads ?? [], all);
  const outside = operationsNamed('untrusted', typeof untrusted === 'object' ? untrusted : [], all);
  const chosen = typeof include === 'function' ? all.filter((operation) => include(infoOf(operation))) : (named ?? all);

  return [...chosen].flatMap((operation) => {
    const target = {
      ...{ operation, all, settings },
      server: baseUrl ?? serverOf(source, operation),
      isWrite: !['GET', 'HEAD'].includes(operation.method) && !reads.has(operation),
      untrusted: untrusted === true || outside.has(operation),
    };
    try {
      return [operationTool(source, target)];
    } catch (cause) {
      const why = `${operation.name} (${routeOf(operation)}) cannot be a tool: ${errorMessage(cause).replace(/\.$/, '')}.`;
      if (named) throw new ConfigError(why, { cause });
      logger.warn(`${why} It is left out.`);
      return [];
    }
  });
}
