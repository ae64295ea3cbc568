import type { AgentContext, PermissionOption } from '@agentclientprotocol/sdk';
import { defaultTransport, isRecord, type Transport } from '@reins/core';
import type { Outbox } from './outbox.ts';
import type { SessionView } from './session-view.ts';

const ASK_USER_METHOD = '_reins/ask_user';

const OPTIONS: PermissionOption[] = [
  { optionId: 'allow_once', kind: 'allow_once', name: 'Allow' },
  { optionId: 'allow_always', kind: 'allow_always', name: 'Allow for this session' },
  { optionId: 'reject_once', kind: 'reject_once', name: 'Reject' },
  { optionId: 'reject_always', kind: 'reject_always', name: 'Reject for this session' },
];

/** The agent's way to the person at the editor. Anything but a clear yes is a refusal. */
export function editorTransport(client: AgentContext, sessionId: string, view: SessionView, outbox: Outbox): Transport {
  return {
    emit: (event) => view.showEvent(event),
    async confirmTool(request) {
      const toolCall = view.callToConfirm(request);
      const options = OPTIONS.filter(({ kind }) => request.canRemember || kind.endsWith('_once'));
      await outbox.flush();
      if (request.signal.aborted) return false;
      const answer = await client
        .request('session/request_permission', { sessionId, toolCall, options }, { cancellationSignal: request.signal })
        .catch(() => undefined);
      const outcome = answer?.outcome;
      const chosen = outcome?.outcome === 'selected' && options.find(({ optionId }) => optionId === outcome.optionId);
      return chosen ? { approve: chosen.kind.startsWith('allow'), remember: chosen.kind.endsWith('_always') } : false;
    },
    async askUser(question, { signal }) {
      await outbox.flush();
      // An editor that does not know the method answers with an error.
      const reply = await client
        .request(ASK_USER_METHOD, { sessionId, ...question }, { cancellationSignal: signal })
        .catch(() => undefined);
      return isRecord(reply) && typeof reply.answer === 'string'
        ? reply.answer
        : defaultTransport.askUser(question, { signal });
    },
  };
}
