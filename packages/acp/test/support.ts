import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PassThrough, Readable, Writable } from 'node:stream';
import { client, ndJsonStream } from '@agentclientprotocol/sdk';
import { serveAcp } from '@reins/acp';
import { Agent } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { onTestFinished } from 'vitest';

export const calling = (name, args = {}) => ({ calls: [{ name, arguments: args }] });
export const choosing = (optionId) => () => ({ outcome: { outcome: 'selected', optionId } });

/** The SDK's own client at the other end of two streams. */
export function connectEditor(
  toAgent,
  fromAgent,
  { cwd, onPermission = choosing('reject_once'), onQuestion, onForm } = {},
) {
  const updates = [];
  const permissions = [];
  const app = client({ name: 'test-editor' })
    .onNotification(
      'session/update',
      ({ params }) => void updates.push({ sessionId: params.sessionId, ...params.update }),
    )
    .onRequest('session/request_permission', ({ params }) => {
      permissions.push({ ...params, updatesBefore: [...updates] });
      return onPermission(params);
    });
  if (onQuestion)
    app.onRequest(
      '_reins/ask_user',
      (params) => params,
      ({ params }) => onQuestion(params),
    );
  if (onForm) app.onRequest('elicitation/create', ({ params }) => onForm(params));
  const { agent } = app.connect(ndJsonStream(Writable.toWeb(toAgent), Readable.toWeb(fromAgent)));
  const ofKind = (kind) => updates.filter(({ sessionUpdate }) => sessionUpdate === kind);
  return {
    updates,
    permissions,
    ofKind,
    said: (kind = 'agent_message_chunk') =>
      ofKind(kind)
        .map(({ content }) => content.text)
        .join(''),
    request: (method, params) => agent.request(method, params),
    initialize: () =>
      agent.request('initialize', { protocolVersion: 1, clientCapabilities: onForm && { elicitation: { form: {} } } }),
    async newSession(params) {
      const response = await agent.request('session/new', { cwd, mcpServers: [], ...params });
      const { sessionId } = response;
      return {
        ...response,
        request: (method, more) => agent.request(method, { sessionId, ...more }),
        prompt: (text) =>
          agent.request('session/prompt', { sessionId, prompt: Array.isArray(text) ? text : [{ type: 'text', text }] }),
        cancel: () => agent.notify('session/cancel', { sessionId }),
      };
    },
  };
}

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'reins-acp-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function serve(openAgent, editorOptions, serverOptions) {
  const [input, output] = [new PassThrough(), new PassThrough()];
  const stop = new AbortController();
  const served = serveAcp({ input, output, openAgent, signal: stop.signal, ...serverOptions });
  const hangUp = () => {
    stop.abort();
    return served;
  };
  onTestFinished(hangUp);
  return { ...connectEditor(input, output, { cwd: tmpdir(), ...editorOptions }), hangUp };
}

/** An initialised editor with one session. */
export async function openEditor(script, agentOptions = {}, editorOptions = {}) {
  const llmClient = scriptedClient(script);
  const editor = serve(
    ({ sessionId, transport }) => new Agent({ llmClient, sessionId, transport, ...agentOptions }),
    editorOptions,
  );
  await editor.initialize();
  return { editor, llmClient, session: await editor.newSession() };
}

export function fakeTool(name, execute, more = {}) {
  return { name, description: '', parameters: { type: 'object' }, execute, ...more };
}
