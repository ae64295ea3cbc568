import { randomUUID } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import type { AgentContext, LoadSessionRequest, NewSessionRequest } from '@agentclientprotocol/sdk';
import type { Awaitable, Json, Transport } from '@reins/core';
import { editorTransport } from './editor-transport.ts';
import { AcpError } from './errors.ts';
import { type McpServerEntry, toMcpConfig } from './mcp-servers.ts';
import { Outbox } from './outbox.ts';
import { Session } from './session.ts';
import { SessionView } from './session-view.ts';
import type { EditorAgent } from './settings.ts';

/** The things that the server hands to `openAgent` for one session. */
export interface OpenAgentRequest {
  /** The absolute path of the session's folder, which exists. */
  cwd: string;
  /** The session's id, which is safe as a file name. With a session store, a loaded session's history is under it. */
  sessionId: string;
  /** The editor's MCP servers, for this session alone. */
  mcpServers: Record<string, McpServerEntry>;
  /** The transport to give to the agent. It leads to the person at the editor. */
  transport: Transport;
}

/**
 * A function that builds one session's agent, which the server closes. To report missing credentials, it throws a
 * `ConfigError` that names an API key.
 */
export type OpenAgent = (request: OpenAgentRequest) => Awaitable<EditorAgent>;

const SESSION_ID = /^\w[\w.-]{0,127}$/;

const notFound = (sessionId: string) => new AcpError('invalidParams', `Session not found: ${sessionId}`);

/** The sessions of one connection. */
export class OpenSessions {
  /** Set by `initialize`. */
  editorShowsForms = false;
  readonly #openAgent: OpenAgent;
  readonly #context: Json | undefined;
  /** A session is here from the moment that it starts to open, so that it is opened once and always closed. */
  readonly #sessions = new Map<string, Promise<Session>>();

  constructor(openAgent: OpenAgent, context: Json | undefined) {
    this.#context = context;
    this.#openAgent = openAgent;
  }

  get(sessionId: string): Promise<Session> {
    return this.#sessions.get(sessionId) ?? Promise.reject(notFound(sessionId));
  }

  async create(request: NewSessionRequest, client: AgentContext): Promise<{ sessionId: string; session: Session }> {
    const sessionId = randomUUID();
    return { sessionId, session: await this.#open({ ...request, sessionId }, client) };
  }

  async load(request: LoadSessionRequest, client: AgentContext): Promise<Session> {
    const { sessionId } = request;
    if (!SESSION_ID.test(sessionId)) throw notFound(sessionId);
    const alreadyOpen = this.#sessions.get(sessionId);
    const session = await (alreadyOpen ?? this.#open(request, client));
    try {
      if ((await session.replayHistory()) || alreadyOpen) return session;
      throw notFound(sessionId);
    } catch (error) {
      if (!alreadyOpen) await this.close(sessionId);
      throw error;
    }
  }

  async close(sessionId: string): Promise<void> {
    const session = this.get(sessionId);
    this.#sessions.delete(sessionId);
    await (await session).close();
  }

  async closeAll(): Promise<void> {
    await Promise.allSettled([...this.#sessions.keys()].map((sessionId) => this.close(sessionId)));
  }

  #open(request: LoadSessionRequest, client: AgentContext): Promise<Session> {
    const session = this.#build(request, client);
    this.#sessions.set(request.sessionId, session);
    session.catch(() => this.#sessions.delete(request.sessionId));
    return session;
  }

  async #build({ cwd, sessionId, mcpServers }: LoadSessionRequest, client: AgentContext): Promise<Session> {
    const folder = isAbsolute(cwd) ? await stat(cwd).catch(() => undefined) : undefined;
    if (!folder?.isDirectory())
      throw new AcpError('invalidParams', `cwd must be the absolute path of a folder, and "${cwd}" is not.`);
    const outbox = new Outbox((update) => client.notify('session/update', { sessionId, update }));
    const view = new SessionView(cwd, (update) => outbox.send(update));
    const editor = editorTransport({ client, showsForms: this.editorShowsForms }, sessionId, view, outbox);
    let modelCalls = 0;
    let session: Session | undefined;
    const transport: Transport = {
      ...editor,
      emit(event) {
        editor.emit?.(event);
        if (event.type === 'turn_begin' && !event.parentCallId) modelCalls = 0;
        // Before each later step of a turn, when the results of the step before it are in the context.
        if (event.type === 'model_call_started' && !event.parentCallId && ++modelCalls > 1) session?.reportUsage();
        if (session && event.type === 'mode_changed') {
          outbox.send({ sessionUpdate: 'config_option_update', configOptions: session.settings.configOptions });
        }
      },
    };
    const agent = await this.#openAgent({ cwd, sessionId, mcpServers: toMcpConfig(mcpServers), transport });
    session = new Session(agent, view, outbox, this.#context);
    return session;
  }
}
