import { clipText, type Logger, ReinsError, type ToolContext, ToolError } from '@reins/core';
import type { ServerPlan } from './config.ts';
import { fillForm } from './elicitation.ts';
import { describeFault, NotDelivered } from './faults.ts';
import { HttpTransport, SseTransport } from './http-transport.ts';
import type { Credentials } from './oauth.ts';
import {
  Client,
  ElicitRequestSchema,
  ErrorCode,
  type FetchLike,
  McpError,
  ResultSchema,
  ToolListChangedNotificationSchema,
  type Transport,
} from './sdk.ts';
import { StdioTransport } from './stdio-transport.ts';

export type Result = Record<string, unknown>;
export type Caller = Pick<ToolContext, 'signal' | 'sessionId' | 'output' | 'askUser'>;

interface ConnectionOptions {
  name: string;
  plan: ServerPlan;
  fetch: FetchLike;
  credentials: Credentials | undefined;
  logger: Logger;
  onToolsChanged(): void;
  /** The connection ended by itself. */
  onLost(fault: string): void;
}

const CLIENT_INFO = { name: 'reins', version: '0.1.0' };
const MOST_ERROR_LENGTH = 8000;
const NOT_STREAMABLE = [400, 404, 405];

/** Whether a JSON-RPC error only says that no answer came. A gateway relays these too. */
function isCut({ code, message }: McpError): boolean {
  return (
    code === ErrorCode.RequestTimeout || (code === ErrorCode.ConnectionClosed && /connection closed/i.test(message))
  );
}

/** One session with a server. It never sends a request twice, and is not reopened once it has closed. */
export class Connection {
  readonly #options: ConnectionOptions;
  readonly #pending = new Map<Promise<Result>, Caller | undefined>();
  #client: Client | undefined;
  #transport: (Transport & { fault?: unknown }) | undefined;
  #closed = false;

  constructor(options: ConnectionOptions) {
    this.#options = options;
  }

  offers(capability: 'tools' | 'resources'): boolean {
    return Boolean(this.#client?.getServerCapabilities()?.[capability]);
  }

  async open(): Promise<void> {
    const { plan, fetch, credentials } = this.#options;
    const { target } = plan;
    if (target.type === 'stdio') return this.#connect(new StdioTransport(target));
    await credentials?.load();
    const access = { fetch, credentials, headers: target.headers };
    if (target.type === 'sse') return this.#connect(new SseTransport(target.url, access));
    try {
      await this.#connect(new HttpTransport(target.url, access));
    } catch (error) {
      const mayBeOlder =
        target.type === 'http-or-sse' && error instanceof NotDelivered && NOT_STREAMABLE.includes(error.status ?? 0);
      if (!mayBeOlder) throw error;
      await this.#connect(new SseTransport(target.url, access)).catch((second) => {
        throw second instanceof NotDelivered ? second : error;
      });
    }
  }

  /** Throws `NotDelivered` if nothing ran, a `ToolError` for the server's own error, and anything else if no answer came. */
  async request(method: string, params: Result, caller?: Caller): Promise<Result> {
    const client = this.#client;
    if (!client?.transport || this.#closed) throw new NotDelivered('session_ended', 'The connection is closed.');
    const timeout = this.#options.plan.requestMs;
    // The SDK never removes its listener from a signal.
    const own = new AbortController();
    const abort = () => own.abort('The user cancelled the call.');
    caller?.signal.addEventListener('abort', abort);
    const answer = client.request({ method, params }, ResultSchema, {
      signal: own.signal,
      timeout,
      onprogress:
        caller &&
        (({ message, progress, total }) => caller.output(`${message ?? [progress, total ?? []].flat().join('/')}\n`)),
    });
    this.#pending.set(answer, caller);
    try {
      return await answer;
    } catch (error) {
      caller?.signal.throwIfAborted();
      if (error instanceof NotDelivered) throw error;
      if (error instanceof McpError && !isCut(error)) throw new ToolError(clipText(error.message, MOST_ERROR_LENGTH));
      const detail = describeFault(this.#transport?.fault ?? error);
      throw new ReinsError('mcp_no_answer', `The MCP server ${this.#options.name} gave no answer. ${detail}`, {
        cause: error,
      });
    } finally {
      caller?.signal.removeEventListener('abort', abort);
      this.#pending.delete(answer);
    }
  }

  /** Resolves when the requests that are now under way have ended. */
  async drain(): Promise<void> {
    await Promise.allSettled(this.#pending.keys());
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#transport?.close();
  }

  async #connect(transport: Transport & { fault?: unknown }): Promise<void> {
    if (this.#closed) throw new Error('The connection is closed.');
    const { name, plan, logger, onToolsChanged, onLost } = this.#options;
    const client = new Client(CLIENT_INFO, { capabilities: { elicitation: { form: {} } } });
    client.onerror = (error) => logger.debug(`MCP server ${name}: ${describeFault(error)}`);
    client.setNotificationHandler(ToolListChangedNotificationSchema, onToolsChanged);
    client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
      const caller = this.#soleCaller();
      return caller && 'requestedSchema' in params
        ? fillForm(name, params, (question) => caller.askUser(question))
        : { action: 'decline' };
    });
    this.#transport = transport;
    try {
      await client.connect(transport, { timeout: plan.startupMs });
    } catch (error) {
      await transport.close();
      throw transport.fault ?? error;
    }
    this.#client = client;
    client.onclose = () => {
      if (!this.#closed) onLost(describeFault(transport.fault ?? 'The connection closed.'));
    };
  }

  /** A form does not say which call it belongs to, and must never be put to another session's user. */
  #soleCaller(): Caller | undefined {
    const callers = [...this.#pending.values()].filter((caller) => caller !== undefined);
    return callers.every((caller) => caller.sessionId === callers[0]?.sessionId) ? callers[0] : undefined;
  }
}
