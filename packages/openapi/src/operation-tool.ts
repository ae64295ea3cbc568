import { errorMessage, headOf, type Tool, type ToolContext, tool } from '@reins/core';
import { type Body, bodyOf, encodeBody } from './body.ts';
import { type Credentials, credentialsFor } from './credentials.ts';
import { type Node, stringOf } from './nodes.ts';
import { infoOf, type Operation, routeOf } from './operations.ts';
import type { Settings } from './options.ts';
import { declaredParameters, fixedHeaders, keyNames, modelParameters, type Parameter } from './parameters.ts';
import { fillPath } from './path.ts';
import { SchemaWriter } from './schema.ts';
import { type ApiRequest, send } from './send.ts';
import { encode, joinPairs, type Pair, pairsOf } from './styles.ts';

/** What an operation's tool needs to know, beside the document. */
export interface Target {
  operation: Operation;
  /** All the document's operations, included or not. */
  all: readonly Operation[];
  server: URL;
  isWrite: boolean;
  untrusted: boolean;
  settings: Settings;
}

/** All that a call needs. It holds no more of the document than it must. */
interface Plan extends Target {
  parameters: Parameter[];
  body: Body | undefined;
  schema: Node;
  headers: Record<string, string>;
  keyNames: string[];
}

// Azure OpenAI refuses a longer one.
const LONGEST_DESCRIPTION = 1024;

/** It throws, with the reason, for an operation that cannot be a tool. */
export function operationTool(document: Node, target: Target): Tool {
  const { operation, settings, isWrite, untrusted } = target;
  const plan = planOf(document, target);
  return tool({
    name: operation.name,
    description: describe(operation),
    parameters: plan.schema,
    sideEffect: isWrite,
    idempotent: isWrite && settings.idempotencyHeader !== undefined,
    untrusted,
    timeoutMs: settings.timeoutMs,
    execute: (args: Node, context) => call(plan, args, context),
  });
}

function describe(operation: Operation): string {
  const { summary, description, deprecated } = operation.node;
  const lines = new Set([stringOf(summary), stringOf(description)].filter(Boolean));
  if (!lines.size) lines.add(routeOf(operation));
  const warning = deprecated === true ? '\nDeprecated.' : '';
  return headOf([...lines].join('\n'), LONGEST_DESCRIPTION - warning.length) + warning;
}

function planOf(document: Node, target: Target): Plan {
  const { operation, settings } = target;
  if (operation.method === 'TRACE') throw new Error('a TRACE request would show its credentials');
  const writer = new SchemaWriter(document);
  const declared = declaredParameters(document, operation);
  const body = bodyOf(document, operation, writer);
  const hidden = [...keyNames(document, 'query'), ...Object.keys(settings.query ?? {})];
  const parameters = modelParameters(declared, { path: operation.path, writer, hidden, taken: body ? ['body'] : [] });
  const all = body ? [...parameters, { ...body, argument: 'body' }] : parameters;
  const required = all.filter((item) => item.required).map(({ argument }) => argument);
  const schema = writer.finish({
    type: 'object',
    properties: Object.fromEntries(all.map((item) => [item.argument, item.schema])),
    ...(required.length > 0 && { required }),
    additionalProperties: false,
  });
  const headers = fixedHeaders(document, declared, settings);
  const keys = [...keyNames(document, 'header'), ...keyNames(document, 'query')];
  return { ...target, parameters, body, schema, headers, keyNames: keys };
}

async function call(plan: Plan, args: Node, context: ToolContext): Promise<unknown> {
  const request = await requestOf(plan, args, context).catch((error) => {
    // A ToolError would speak for the earlier attempt too.
    throw context.isRepeat ? new Error(`It could not be tried again: ${errorMessage(error)}`) : error;
  });
  return send(request, plan.settings);
}

async function requestOf(plan: Plan, args: Node, toolContext: ToolContext): Promise<ApiRequest> {
  const { context, signal, idempotencyKey, isRepeat = false } = toolContext;
  const { operation, settings, isWrite } = plan;
  const path = fillPath(operation, plan.parameters, args, plan.all);
  const body = plan.body && args.body !== undefined ? encodeBody(args.body, plan.body, plan.schema) : undefined;
  const credentials = await credentialsFor(settings, infoOf(operation), context, plan.keyNames);

  const url = new URL(plan.server);
  url.pathname = url.pathname.replace(/\/+$/, '') + path;
  url.search = queryOf(plan, args, credentials);
  url.hash = '';

  const headers = new Headers({ accept: 'application/json, */*;q=0.8', ...plan.headers });
  for (const [name, value] of credentials.headers) headers.set(name, value);
  // For a multipart form, fetch writes the type itself, with the boundary.
  if (typeof body === 'string') headers.set('content-type', (plan.body as Body).mediaType);
  else headers.delete('content-type');
  const keyHeader = isWrite ? settings.idempotencyHeader : undefined;
  if (keyHeader) headers.set(keyHeader, idempotencyKey);

  const { method } = operation;
  return { url, method, headers, body, signal, credentials, isWrite, isRepeat, hasKey: Boolean(keyHeader) };
}

/** The host's values come first, and replace any that the model gave under the same name. */
function queryOf({ server, operation, parameters, keyNames }: Plan, args: Node, { query }: Credentials): string {
  const inPath = new URLSearchParams(/\?([^#]*)/.exec(operation.path)?.[1]);
  const fixed = [...server.searchParams, ...inPath, ...query]
    .filter(([, value]) => !/^\{.*\}$/.test(value))
    .map(([name, value]): Pair => [name, encode(value)]);
  const own = parameters.filter(
    (parameter) => parameter.in === 'query' && !fixed.some(([name]) => name === parameter.name),
  );
  const reserved = [...fixed.map(([name]) => name), ...parameters.map(({ name }) => name), ...keyNames];
  const given = own.map((parameter): [Parameter, unknown] => [
    parameter,
    Object.hasOwn(args, parameter.argument) ? args[parameter.argument] : undefined,
  ]);
  return joinPairs([...fixed, ...pairsOf(given, reserved)]);
}
