import { describeFault } from './faults.ts';
import { noAnswer } from './protocol-client.ts';
import {
  type JSONRPCMessage,
  type RequestId,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
} from './sdk.ts';
import { type Access, OpenRequests } from './server-fetch.ts';
import { waitFor } from './wait.ts';

const GOODBYE_MS = 1000;

interface Unanswered {
  /** Set once the server has made the answer's stream resumable. */
  lastEventId?: string;
  stream?: AbortController;
}

/** Adds what the SDK lacks: when the stream that should bring an answer is lost for good, its request fails at once. */
export class HttpTransport extends StreamableHTTPClientTransport {
  readonly #requests: OpenRequests;
  readonly #unanswered = new Map<RequestId, Unanswered>();
  /** The last event ids of cancelled requests, whose streams the SDK will try to resume. */
  readonly #abandoned = new Set<string>();
  #closing: Promise<void> | undefined;

  constructor(url: URL, access: Access) {
    super(url, { fetch: (address, init) => this.#fetch(address, init) });
    this.#requests = new OpenRequests(access);
    // The client chains its own handler after this one.
    this.onmessage = (message) => {
      if (!('method' in message) && message.id !== undefined) this.#unanswered.delete(message.id);
    };
  }

  override async send(message: JSONRPCMessage): Promise<void> {
    if (!('method' in message)) return super.send(message);
    if (!('id' in message)) {
      const isCancel = message.method === 'notifications/cancelled';
      return super.send(message).finally(() => isCancel && this.#abandon(message.params?.requestId as RequestId));
    }
    const request: Unanswered = {};
    this.#unanswered.set(message.id, request);
    try {
      await super.send(message, { onresumptiontoken: (eventId) => Object.assign(request, { lastEventId: eventId }) });
    } catch (error) {
      this.#unanswered.delete(message.id);
      throw error;
    }
  }

  override close(): Promise<void> {
    this.#closing ??= waitFor(this.terminateSession(), { timeoutMs: GOODBYE_MS }).then(() => {
      const closed = super.close();
      this.#requests.close();
      return closed;
    });
    return this.#closing;
  }

  async #fetch(url: string | URL, init: RequestInit = {}): Promise<Response> {
    const resumedFrom = new Headers(init.headers).get('last-event-id');
    if (resumedFrom && this.#abandoned.delete(resumedFrom)) return new Response(null, { status: 405 });
    const id = resumedFrom
      ? [...this.#unanswered].find(([, { lastEventId }]) => lastEventId === resumedFrom)?.[0]
      : requestIdIn(init);
    const request = id === undefined ? undefined : this.#unanswered.get(id);
    if (id === undefined || !request) return this.#requests.fetch(url, init);

    request.stream = new AbortController();
    // The wait lets the SDK read what came before the end.
    const onStreamEnd = (error?: unknown) =>
      setImmediate(() => {
        const canResume = request.lastEventId !== undefined && request.lastEventId !== resumedFrom;
        if (!canResume) this.#cut(id, error ?? 'The stream ended with no answer.');
      });
    try {
      const response = await this.#requests.fetch(url, init, request.stream, onStreamEnd);
      if (resumedFrom && response.status >= 400)
        this.#cut(id, `It answered HTTP ${response.status} when asked to resume.`);
      return response;
    } catch (error) {
      if (resumedFrom) this.#cut(id, error);
      throw error;
    }
  }

  #cut(id: RequestId, cause: unknown): void {
    if (!this.#unanswered.has(id)) return;
    this.onmessage?.({ jsonrpc: '2.0', id, error: noAnswer(describeFault(cause)) });
  }

  /** A server never answers a cancelled request, so its stream would stay open. */
  #abandon(id: RequestId): void {
    const { lastEventId, stream } = this.#unanswered.get(id) ?? {};
    this.#unanswered.delete(id);
    if (lastEventId) this.#abandoned.add(lastEventId);
    stream?.abort();
  }
}

function requestIdIn({ body }: RequestInit): RequestId | undefined {
  const message = typeof body === 'string' ? JSON.parse(body) : {};
  return message.method ? message.id : undefined;
}

/** The older transport. Its session ends with its one stream, which the SDK would reopen as if nothing had happened. */
export class SseTransport extends SSEClientTransport {
  /** Why the transport closed, if it did so by itself. */
  fault: unknown;
  readonly #requests: OpenRequests;

  constructor(url: URL, access: Access) {
    const requests = new OpenRequests(access);
    super(url, {
      fetch: (address, init) =>
        requests.fetch(address, init).catch((error) => {
          // The event source keeps nothing of an error but its message.
          if (init?.method !== 'POST') this.fault ??= error;
          throw error;
        }),
    });
    this.#requests = requests;
    this.onerror = (error) => {
      if (!(error instanceof SseError)) return;
      this.fault ??= error.code ? error : 'Its event stream ended.';
      void this.close();
    };
  }

  override async close(): Promise<void> {
    await super.close();
    this.#requests.close();
  }
}
