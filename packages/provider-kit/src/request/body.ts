import type { Json, JsonObject, LlmRequest, ToolSpec } from '@reins/core';
import type { Endpoint } from '../endpoint.ts';
import type { CacheMarker, RequestHead, Target } from '../protocol.ts';
import type { RefusedParts } from './content.ts';
import { EncodedHistory, listItems } from './history.ts';
import { portableSchema } from './tool-schema.ts';

const CLOSING = Buffer.from(']}');

interface Head {
  system: string;
  tools: readonly ToolSpec[];
  outputSchema: JsonObject | undefined;
  /** False where there is no output schema, or the protocol has no way to send it. */
  holdsSchema: boolean;
  /** The body up to the bracket that opens the conversation. */
  opening: Buffer;
  preamble: Buffer;
}

function countMarkers(value: Json): number {
  if (typeof value !== 'object' || value === null) return 0;
  return Object.entries(value).reduce(
    (sum, [key, child]) => sum + (key === 'cache_control' ? 1 : countMarkers(child)),
    0,
  );
}

/** Builds request bodies for one set of quirks. */
export class BodyBuilder {
  readonly target: Target;
  readonly #endpoint: Endpoint;
  readonly #refused: RefusedParts;
  /** As many as may be placed. They go to the history first, then to the system prompt, then to the tools. */
  readonly #markers: CacheMarker[];
  /** Agents that share a client mostly share their prompt and tools too. */
  #latestHead: Head | undefined;

  constructor(endpoint: Endpoint, target: Target, refused: RefusedParts) {
    this.target = target;
    this.#endpoint = endpoint;
    this.#refused = refused;
    const marker: CacheMarker = { type: 'ephemeral', ...(endpoint.options.promptCacheTtl === '1h' && { ttl: '1h' }) };
    this.#markers = Array(Math.max(0, target.quirks.cacheMarkers - countMarkers(target.extraBody))).fill(marker);
  }

  build(request: LlmRequest, outputSchema: JsonObject | undefined): { body: Buffer; sentSchema?: JsonObject } {
    let kept = request.memo.get(this) as { head?: Head; history: EncodedHistory } | undefined;
    if (!kept) {
      kept = { head: this.#latestHead, history: new EncodedHistory(this.#endpoint, this.target.quirks, this.#refused) };
      request.memo.set(this, kept);
    }
    if (!kept.head || kept.head.outputSchema !== outputSchema || !isHeadOf(kept.head, request)) {
      kept.head = this.#latestHead = this.#head(request, outputSchema);
    }
    const reminder = request.reminder?.trim() ? request.reminder : undefined;
    const history = kept.history.encode(request.messages, { marker: this.#markers[0], reminder });
    const pieces = [kept.head.opening, kept.head.preamble].concat(history, CLOSING);
    const first = pieces.findIndex((piece, index) => index > 0 && piece.length > 0);
    const firstItems = pieces[first];
    // The first item needs no comma.
    if (firstItems && firstItems !== CLOSING) pieces[first] = firstItems.subarray(1);
    return { body: Buffer.concat(pieces), sentSchema: kept.head.holdsSchema ? outputSchema : undefined };
  }

  /** A body as a log may hold it. */
  masked(body: Buffer): object {
    const masks = Object.keys(this.target.extraBody).map((name) => [name, '[masked]']);
    return { ...JSON.parse(this.#endpoint.withoutSecrets(body.toString())), ...Object.fromEntries(masks) };
  }

  #head({ system, tools }: LlmRequest, outputSchema: JsonObject | undefined): Head {
    const { protocol } = this.#endpoint;
    const { extraBody } = this.target;
    const hasSystem = system.trim() !== '';
    const head: RequestHead = {
      ...this.target,
      system: hasSystem ? system : '',
      tools: tools.map(({ name, description, parameters }) => ({
        name,
        description,
        parameters: portableSchema(parameters),
      })),
      systemMarker: this.#markers[1],
      toolMarker: this.#markers[hasSystem ? 2 : 1],
    };
    const ours: { tools?: unknown[] } = protocol.fields(head);
    const allTools = ours.tools && Array.isArray(extraBody.tools) && { tools: [...ours.tools, ...extraBody.tools] };
    const output = outputSchema && protocol.outputFields?.(outputSchema, head);
    const fields = { ...ours, ...extraBody, ...allTools, ...output, [protocol.historyField]: [] };
    const json = JSON.stringify(fields, wellFormed);
    return {
      system,
      tools: [...tools],
      outputSchema,
      holdsSchema: output !== undefined,
      opening: Buffer.from(json.slice(0, -CLOSING.length)),
      preamble: listItems(protocol.preamble?.(head) ?? []),
    };
  }
}

function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === 'string' ? value.toWellFormed() : value;
}

function isHeadOf({ system, tools }: Head, request: LlmRequest): boolean {
  return (
    system === request.system &&
    tools.length === request.tools.length &&
    tools.every(({ name, description, parameters }, index) => {
      const other = request.tools[index];
      return name === other?.name && description === other.description && parameters === other.parameters;
    })
  );
}
