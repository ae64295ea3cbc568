import {
  type Agent,
  type AgentEvent,
  ConfigError,
  type Extension,
  ReinsError,
  type SessionLease,
  type SessionStore,
} from '@reins/core';
import { budgetRefusal } from '../budget.ts';
import type { Host } from '../host.ts';

/** The store as the agent sees it: the worker holds the lease, and the agent borrows that one. */
function lendingStore(store: SessionStore, lease: SessionLease): SessionStore {
  const loan: SessionLease = {
    sessionId: lease.sessionId,
    owner: lease.owner,
    signal: lease.signal,
    async release() {},
  };
  return {
    acquire: async (sessionId) => (sessionId === lease.sessionId ? loan : store.acquire(sessionId)),
    append: (given, batch) => store.append(given === loan ? lease : given, batch),
    read: (sessionId, range) => store.read(sessionId, range),
    async info(sessionId) {
      const info = await store.info(sessionId);
      // The agent must not take its own worker for a rival.
      return info && sessionId === lease.sessionId ? { ...info, held: false } : info;
    },
    list: (query) => store.list(query),
    pending: (query) => store.pending(query),
    delete: (sessionId) => store.delete(sessionId),
    isDead: store.isDead?.bind(store),
  };
}

interface Holder {
  tenant: string;
  lease: SessionLease;
  emit(event: AgentEvent): void;
  storeSpending(): Promise<void>;
}

/** An agent that works under its worker's lease, defers every approval, and keeps to its tenant's budget. */
export async function openHeldAgent(host: Host, holder: Holder): Promise<Agent> {
  const { tenant, lease } = holder;
  let wired = false;
  const budget: Extension = {
    name: 'tenant_budget',
    start() {
      wired = true;
    },
    async beforeModelCall() {
      const refusal = await budgetRefusal(host, tenant, holder.storeSpending);
      if (refusal) throw new ReinsError('token_budget_exceeded', refusal);
    },
  };
  const agent = await host.openAgent(
    {
      sessionId: lease.sessionId,
      sessionStore: lendingStore(host.backend.sessionStore, lease),
      transport: { emit: holder.emit, confirmTool: () => 'defer' },
      extensions: [budget],
    },
    { tenant },
  );
  try {
    await agent.load();
    if (wired && agent.sessionId === lease.sessionId) return agent;
    throw new ConfigError(
      'openAgent must pass on all that it is given: sessionId, sessionStore, transport, extensions.',
    );
  } catch (error) {
    await agent.close();
    throw error;
  }
}
