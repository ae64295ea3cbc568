import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { LlmClient } from '@reins/core';
import { createAgent } from '@reins/factory';
import { inMemoryMcpRegistry } from '@reins/mcp';

export interface Tenant {
  /** The host's own id for the tenant, never text from a request: it names a folder. */
  id: string;
  crmToken: string;
}

export interface Service {
  /** One client serves every tenant. */
  llmClient: LlmClient;
  dataDirectory: string;
  crmUrl: string;
}

/** Answers one request, with an agent that has the tenant's folder and token, and nothing of the host's. */
export async function askAs(tenant: Tenant, question: string, { llmClient, dataDirectory, crmUrl }: Service) {
  const workingDirectory = join(dataDirectory, tenant.id, 'files');
  await mkdir(workingDirectory, { recursive: true, mode: 0o700 });
  const agent = await createAgent({
    workingDirectory,
    home: join(dataDirectory, tenant.id, 'home'),
    llmClient,
    enabledTools: ['save_memory', 'search_memory'],
    mcpRegistry: inMemoryMcpRegistry({
      crm: { url: crmUrl, headers: { Authorization: 'Bearer $CRM_TOKEN' }, trust: true },
    }),
    env: { CRM_TOKEN: tenant.crmToken },
    trustProject: false,
  });
  try {
    return await agent.run(question, { context: { tenant: tenant.id } });
  } finally {
    await agent.close();
  }
}
