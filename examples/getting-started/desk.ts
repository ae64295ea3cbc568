import { Agent, type LlmClient } from '@reins/core';
import { sqliteSessionStore } from '@reins/sessions';
import { policy } from './policy.ts';
import { getOrder, refund } from './shop.ts';

export const sessionStore = sqliteSessionStore('sessions.db');

export function openDesk(llmClient: LlmClient, sessionId = 'order-7') {
  return new Agent({
    llmClient,
    tools: [getOrder, refund],
    extensions: [policy],
    transport: { confirmTool: () => 'defer' },
    sessionStore,
    sessionId,
  });
}
