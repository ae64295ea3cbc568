import { Readable, Writable } from 'node:stream';
import type { InitializeResponse } from '@agentclientprotocol/sdk';
import type { Awaitable, Json } from '@reins/core';
import { toAcpError } from './errors.ts';
import { guardedStream } from './guarded-stream.ts';
import { type OpenAgent, OpenSessions } from './open-sessions.ts';
import type { Session } from './session.ts';

export interface ServeAcpOptions {
  input: Readable;
  /** Nothing else may write to it. */
  output: Writable;
  openAgent: OpenAgent;
  /** Each run's, such as who is at the editor. */
  context?: Json;
  /** Ends the connection. */
  signal?: AbortSignal;
  /** What the editor calls the agent. */
  agentInfo?: { name: string; title?: string; version: string };
}

const GREETING: InitializeResponse = {
  protocolVersion: 1,
  agentCapabilities: {
    loadSession: true,
    promptCapabilities: { image: true, embeddedContext: true },
    mcpCapabilities: { http: true, sse: true },
    sessionCapabilities: { close: {} },
  },
  authMethods: [],
};

/** Speaks the Agent Client Protocol until `input` ends. It resolves once every agent is closed. */
export async function serveAcp({
  input,
  output,
  openAgent,
  context,
  signal,
  agentInfo,
}: ServeAcpOptions): Promise<void> {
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
    .onRequest('initialize', () => ({ ...GREETING, agentInfo }))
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
