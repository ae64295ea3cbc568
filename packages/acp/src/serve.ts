import { Readable, Writable } from 'node:stream';
import type { InitializeResponse } from '@agentclientprotocol/sdk';
import type { Awaitable, Json } from '@reins/core';
import { toAcpError } from './errors.ts';
import { guardedStream } from './guarded-stream.ts';
import { type OpenAgent, OpenSessions } from './open-sessions.ts';
import type { Session } from './session.ts';
import { type ListSessions, pageOfSessions } from './session-list.ts';

/** The options of `serveAcp`. */
export interface ServeAcpOptions {
  /** The stream that the editor's messages are read from. */
  input: Readable;
  /** The stream that messages to the editor are written to. Nothing else may write to it. */
  output: Writable;
  /** Builds the agent of each new or loaded session. */
  openAgent: OpenAgent;
  /** Lists the sessions that can be loaded. Without it, `session/list` is not offered. */
  listSessions?: ListSessions;
  /** The `context` of every run. Its `user`, if it has one, is recorded as the person who answers approvals. */
  context?: Json;
  /** A signal that ends the connection. */
  signal?: AbortSignal;
  /** The name and version that the editor shows for the agent. */
  agentInfo?: {
    /** The name that programs know it by. */
    name: string;
    /** The name that people see. */
    title?: string;
    /** The agent's version. */
    version: string;
  };
}

const greeting = (listsSessions: boolean): InitializeResponse => ({
  protocolVersion: 1,
  agentCapabilities: {
    loadSession: true,
    promptCapabilities: { image: true, embeddedContext: true },
    mcpCapabilities: { http: true, sse: true },
    sessionCapabilities: { close: {}, list: listsSessions ? {} : undefined },
  },
  authMethods: [],
});

/**
 * Speaks the Agent Client Protocol until `input` ends. It resolves once every agent is closed.
 *
 * @example
 * await serveAcp({
 *   input: process.stdin,
 *   output: process.stdout,
 *   openAgent: ({ cwd, sessionId, transport }) => new Agent({ llmClient, root: cwd, sessionId, transport }),
 * });
 */
export async function serveAcp(options: ServeAcpOptions): Promise<void> {
  const { input, output, openAgent, listSessions, context, signal, agentInfo } = options;
  const { agent, ndJsonStream, RequestError } = await import('@agentclientprotocol/sdk');
  const sessions = new OpenSessions(openAgent, context);
  const hangUp = new AbortController();
  const wire = ndJsonStream(Writable.toWeb(output), Readable.toWeb(input) as ReadableStream<Uint8Array>);

  async function answer<Response>(work: () => Awaitable<Response>): Promise<Response> {
    try {
      return await work();
    } catch (error) {
      const { code, message, data } = toAcpError(error);
      throw new RequestError(code, message, data);
    }
  }

  const connection = agent({ name: 'reins' })
    .onRequest('initialize', ({ params }) => {
      sessions.editorShowsForms = Boolean(params.clientCapabilities?.elicitation?.form);
      return { ...greeting(listSessions !== undefined), agentInfo };
    })
    .onRequest('session/list', ({ params }) => {
      if (!listSessions) throw RequestError.methodNotFound('session/list');
      return answer(() => pageOfSessions(listSessions, params));
    })
    .onRequest('session/new', ({ params, client }) =>
      answer(async () => {
        const { sessionId, session } = await sessions.create(params, client);
        return { sessionId, ...introduce(session) };
      }),
    )
    .onRequest('session/load', ({ params, client }) =>
      answer(async () => introduce(await sessions.load(params, client))),
    )
    .onRequest('session/prompt', ({ params, signal }) =>
      answer(async () => ({
        stopReason: await (await sessions.get(params.sessionId)).prompt(params.prompt, [signal, hangUp.signal]),
      })),
    )
    .onRequest('session/set_mode', ({ params }) =>
      answer(async () => (await sessions.get(params.sessionId)).settings.setMode(params.modeId)),
    )
    .onRequest('session/set_config_option', ({ params }) =>
      answer(async () => {
        const { settings } = await sessions.get(params.sessionId);
        await settings.setOption(params.configId, params.value);
        return { configOptions: settings.configOptions };
      }),
    )
    .onRequest('session/close', ({ params }) => answer(() => sessions.close(params.sessionId)))
    .onNotification('session/cancel', async ({ params }) =>
      (await sessions.get(params.sessionId).catch(() => undefined))?.cancel(),
    )
    .connect(guardedStream(wire, () => hangUp.abort()));

  const stop = () => connection.close();
  signal?.addEventListener('abort', stop);
  if (signal?.aborted) stop();
  try {
    await connection.closed;
  } finally {
    signal?.removeEventListener('abort', stop);
    await sessions.closeAll();
  }
}

function introduce(session: Session) {
  // An editor drops updates for a session that it has not yet been told of.
  setImmediate(() => session.announceCommands());
  return { modes: session.settings.modes, configOptions: session.settings.configOptions };
}
