import { ConfigError } from '@reins/core';
import { fetchSender } from './http/fetch-sender.ts';
import { nodeSender } from './http/node-sender.ts';
import { sdkSender, secretsOf } from './http/sdk-sender.ts';
import type { Sender } from './http/sender.ts';
import { type AnyClientOptions, usesSdk } from './options.ts';
import type { Protocol } from './protocol.ts';

/** Shorter keys are stand-ins for local servers, and would match ordinary words. */
const SHORTEST_SECRET = 6;

export interface Endpoint {
  protocol: Protocol;
  options: AnyClientOptions;
  url: URL;
  /** The URL without its query, which may hold a secret. */
  label: string;
  origin: string;
  headers: Record<string, string>;
  /** The headers that may follow a redirect to another origin. */
  publicHeaders: Record<string, string>;
  send: Sender;
  withoutSecrets(text: string): string;
}

export function createEndpoint(protocol: Protocol, options: AnyClientOptions): Endpoint {
  const base = new URL(usesSdk(options) ? options.client.baseURL : options.baseUrl);
  const url = new URL(base.origin + protocol.path(base.pathname.replace(/\/+$/, ''), options.model));
  for (const [name, value] of base.searchParams) url.searchParams.append(name, value);

  const apiKey = options.apiKey?.trim() ?? '';
  const custom = Object.entries(options.headers ?? {}).map(
    ([name, value]) => [name.toLowerCase(), value.trim()] as const,
  );
  const publicHeaders = { 'content-type': 'application/json', 'user-agent': 'reins', ...protocol.headers };
  const credentials = [...custom, ...base.searchParams].filter(([name]) => /auth|key|token|secret|sig/i.test(name));
  const secrets = [apiKey, ...credentials.map(([, value]) => value.replace(/^(Bearer|Basic) /i, ''))];
  const withoutSecrets = (text: string) =>
    secrets
      .concat(usesSdk(options) ? secretsOf(options.client) : [])
      .filter((secret) => secret.length >= SHORTEST_SECRET)
      .reduce((rest, secret) => rest.replaceAll(secret, '[REDACTED:api_key]'), text);
  const ownHeaders = { ...publicHeaders, ...(apiKey && protocol.authenticate(apiKey)) };
  const label = base.origin + withoutSecrets(url.pathname);
  return {
    protocol,
    options,
    url,
    label,
    origin: `${protocol.format} ${label} ${options.model}`,
    headers: { ...(!usesSdk(options) && ownHeaders), ...Object.fromEntries(custom) },
    publicHeaders,
    send: senderFor(protocol, options, url),
    withoutSecrets,
  };
}

function senderFor(protocol: Protocol, options: AnyClientOptions, url: URL): Sender {
  if (!usesSdk(options)) return options.fetch ? fetchSender(options.fetch) : nodeSender(url, options.env ?? {});
  if (!protocol.sdkPost) throw new ConfigError(`${protocol.format} takes no client option. Give apiKey and baseUrl.`);
  return sdkSender(options.client, protocol.sdkPost(options.client));
}
