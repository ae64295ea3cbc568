import type { LlmClient, LlmReply, LlmRequest } from '@reins/core';
import { retryDelay, wait } from './backoff.ts';
import { type Adjustments, Corrections, type Learned } from './corrections.ts';
import { diagnose } from './diagnosis.ts';
import { createEndpoint, type Endpoint } from './endpoint.ts';
import { exchange } from './exchange.ts';
import { EndpointFault } from './faults.ts';
import { redirected } from './http/redirects.ts';
import type { Post } from './http/sender.ts';
import { causeOf, toModelError } from './model-error.ts';
import { type ClientOptions, checkOptions } from './options.ts';
import type { Protocol, Quirks } from './protocol.ts';
import { BodyBuilder } from './request/body.ts';

/** Makes a client of a protocol: HTTP, events, deadlines, retries, call ids, cache markers and errors. */
export function createWireClient(protocol: Protocol, options: ClientOptions): LlmClient {
  return clientFor(protocol, options);
}

function clientFor(protocol: Protocol, given: ClientOptions, inherited?: Learned): LlmClient {
  checkOptions(given, protocol);
  const options = { ...given, extraBody: JSON.parse(JSON.stringify(given.extraBody ?? {})) };
  const { model, logger, maxAttempts = 5, retryDelayMs = 500 } = options;
  const endpoint = createEndpoint(protocol, options);
  const learned = inherited ?? { quirks: initialQuirks(protocol, options), refused: new WeakSet() };
  let shared: BodyBuilder | undefined;

  function builderFor({ quirks, refused, withoutThinking }: Adjustments): BodyBuilder {
    const temperature = quirks.temperature ? options.temperature : undefined;
    const extraBody = withoutThinking ? { ...options.extraBody, thinking: undefined } : options.extraBody;
    return new BodyBuilder(endpoint, { model, temperature, extraBody, quirks }, refused);
  }

  async function generate(request: LlmRequest): Promise<LlmReply> {
    if (shared?.target.quirks !== learned.quirks) shared = builderFor(learned);
    let bodies = shared;
    let corrections: Corrections | undefined;
    for (let attempt = 1; ; ) {
      try {
        const reply = await send(endpoint, bodies, request);
        corrections?.keep(model, logger);
        return reply;
      } catch (fault) {
        request.signal.throwIfAborted();
        if (!(fault instanceof EndpointFault)) throw fault;
        const diagnosis = diagnose(fault);
        const notice = { attempt, delayMs: 0, code: diagnosis.code, message: causeOf(endpoint, fault, diagnosis) };
        corrections ??= new Corrections(learned);
        if (corrections.answer(diagnosis, bodies.target, request)) {
          bodies = builderFor(corrections.adjustments);
          // A refusal with no status came inside a stream, perhaps after some text.
          if (!fault.facts.status) request.onRetry(notice);
          continue;
        }
        if (!diagnosis.retryable || attempt >= maxAttempts)
          throw await toModelError(endpoint, fault, diagnosis, attempt);
        const delayMs = retryDelay(attempt++, retryDelayMs, fault.facts.headers);
        request.onRetry({ ...notice, delayMs });
        await wait(delayMs, request.signal);
      }
    }
  }

  return {
    provider: protocol.provider,
    model,
    origin: endpoint.origin,
    get maxTokens() {
      return learned.quirks.maxTokens;
    },
    generate,
    derive: ({ model: next = model, temperature = options.temperature }) =>
      clientFor(protocol, { ...options, model: next, temperature }, next === model ? learned : undefined),
  };
}

function initialQuirks(protocol: Protocol, options: ClientOptions): Quirks {
  return {
    maxTokens: options.maxTokens ?? 65_536,
    maxTokensField: 'max_tokens',
    temperature: true,
    streamOptions: true,
    images: true,
    cacheMarkers: options.promptCache === 'anthropic' ? (options.maxCacheMarkers ?? 3) : 0,
    callIds: 'unique',
    reasoning: 'echoed',
    callSignatures: false,
    alternatingRoles: false,
    ...protocol.quirks,
  };
}

async function send(endpoint: Endpoint, bodies: BodyBuilder, request: LlmRequest): Promise<LlmReply> {
  const body = bodies.build(request);
  endpoint.options.logger?.debug('Model request.', {
    url: endpoint.label,
    bytes: body.length,
    // A getter, so that a logger that drops debug lines pays nothing for it.
    get body() {
      return bodies.masked(body);
    },
  });
  let post: Post = { url: endpoint.url, headers: endpoint.headers, body };
  for (let hops = 0; ; hops++) {
    try {
      return await exchange(endpoint, post, endpoint.protocol.reader(request, bodies.target), request.signal);
    } catch (fault) {
      const next = redirected(endpoint, post, fault, hops);
      if (!next) throw fault;
      post = next;
    }
  }
}
