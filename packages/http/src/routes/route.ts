import type { Untyped } from '@reins/core';
import type { Context } from 'hono';
import type { z } from 'zod';
import { ApiError } from '../api-error.ts';
import type { Host } from '../host.ts';
import type { Identity } from '../options.ts';

export interface Call<Body = unknown, Query = unknown> {
  host: Host;
  who: Identity;
  context: Context;
  /** The `:id` of the path. */
  id: string;
  body: Body;
  query: Query;
}

/** One operation. The same definition validates its requests and describes it in the OpenAPI document. */
export interface Route<Body = Untyped, Query = Untyped> {
  name: string;
  method: 'GET' | 'POST' | 'DELETE';
  path: string;
  summary: string;
  /** Needs no token. Its `Call` has no `who`. */
  open?: true;
  body?: z.ZodType<Body>;
  query?: z.ZodType<Query> & { shape: object };
  headers?: Record<string, string>;
  /** By status: the schema of a JSON reply, the media type of any other, or `null` for none. */
  replies: Record<number, z.ZodType | string | null>;
  handle(call: Call<Body, Query>): Promise<Response>;
}

export const route = <Body, Query>(definition: Route<Body, Query>): Route => definition;

export const json = (value: object, status = 200): Response =>
  Response.json(value, { status, headers: { 'Cache-Control': 'no-store' } });

export function parse<Value>(schema: z.ZodType<Value>, value: unknown, where: string): Value {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues
    .slice(0, 3)
    .map(({ path, message }) => `${[where, ...path].join('.')}: ${message}`);
  throw new ApiError('invalid_request', faults.join('; ').slice(0, 1000));
}

/**
 * Hono's `bodyLimit` leaves a refused body half read. Its connection then stalls, and fails the client's next request.
 * A body of a declared size needs no web stream, and one that was never touched is discarded by the HTTP server.
 */
async function readBody({ req }: Context, maxSize: number): Promise<ArrayBuffer | Buffer> {
  const tooLarge = () => new ApiError('body_too_large', `The body is larger than ${maxSize} bytes.`);
  const declared = req.header('Transfer-Encoding') ? Number.NaN : Number(req.header('Content-Length'));
  if (declared > maxSize) throw tooLarge();
  if (declared <= maxSize || !req.raw.body) return req.arrayBuffer();
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of req.raw.body.values({ preventCancel: true })) {
    size += chunk.length;
    if (size > maxSize) break;
    chunks.push(chunk);
  }
  if (size <= maxSize) return Buffer.concat(chunks);
  req.raw.body.pipeTo(new WritableStream()).catch(() => {});
  throw tooLarge();
}

async function readJson(context: Context, maxSize: number): Promise<unknown> {
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(await readBody(context, maxSize));
    return text.trim() ? JSON.parse(text) : {};
  } catch (error) {
    if (error instanceof ApiError) throw error;
    throw new ApiError('invalid_request', 'The body is not valid JSON in UTF-8.');
  }
}

/** Where `authenticate` goes by cookies, another site's form would otherwise act as the user. */
function isForged({ req }: Context): boolean {
  const fromElsewhere = req.header('Sec-Fetch-Site')?.endsWith('-site');
  const hadPreflight = req.header('Authorization') || req.header('Content-Type')?.startsWith('application/json');
  return req.method === 'POST' && Boolean(fromElsewhere) && !hadPreflight;
}

async function identify(host: Host, context: Context): Promise<Identity> {
  const who = await host.authenticate(context.req.raw);
  if (!who) throw new ApiError('unauthorized', 'Send a valid token as "Authorization: Bearer TOKEN".');
  if (![who.tenant, who.user].every((name) => typeof name === 'string' && name)) {
    throw new Error('authenticate must give a tenant and a user, both text that is not empty.');
  }
  if (isForged(context)) throw new ApiError('forbidden', 'A request from another site must be sent as JSON.');
  return who;
}

/** For a stream that outlives the moment of its request. */
export const isStillAuthorized =
  ({ host, who, context }: Call) =>
  async () =>
    (await host.authenticate(context.req.raw))?.tenant === who.tenant;

export async function answer(host: Host, definition: Route, context: Context): Promise<Response> {
  const who = definition.open ? undefined : await identify(host, context);
  return definition.handle({
    host,
    who: who as Identity,
    context,
    id: context.req.param('id') ?? '',
    query: definition.query && parse(definition.query, context.req.query(), 'query'),
    body: definition.body && parse(definition.body, await readJson(context, host.limits.bodyBytes), 'body'),
  });
}
