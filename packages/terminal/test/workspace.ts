import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { capabilitiesExtension } from '@reins/capabilities';
import { Agent } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { createPermissionEngine, createPlanSession, planExtension } from '@reins/permissions';
import { scratchFolder, startSession } from './support.ts';

/** A plain session in a real folder, with the built-in tools, plan mode and the permission engine. */
export function sessionInFolder(script, { files = {}, mode, rules, isTTY, ...agentOptions } = {}) {
  const [root, home] = [scratchFolder(), scratchFolder()];
  const write = (name, content) => {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  const llmClient = scriptedClient(script);
  async function open({ transport, extensions }) {
    const permissionEngine = createPermissionEngine({ root, home, mode, rules });
    const builtIn = [capabilitiesExtension({ root, home }), planExtension(createPlanSession({ root }))];
    const parts = { llmClient, root, transport, permissionEngine, extensions: [...builtIn, ...extensions] };
    return { agent: new Agent({ ...parts, ...agentOptions }), permissions: permissionEngine };
  }
  const session = startSession([], { isTTY, host: { root, open } });
  const read = (name) => readFileSync(join(root, name), 'utf8');
  return { ...session, requests: llmClient.requests, root, home, read, write };
}
