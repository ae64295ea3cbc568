// One process in the life of a session: node office-process.ts FOLDER run | crash | approve | refuse | resume
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agent, textOf } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { createPermissionEngine } from '@reins/permissions';
import { sqliteSessionStore } from '@reins/sessions';
import { subagentsExtension } from '@reins/subagents';

const [root, action] = process.argv.slice(2);
const note = (line) => appendFileSync(join(root, 'effects'), `${line}\n`);

const write = (name) => ({
  name,
  description: '',
  parameters: { type: 'object' },
  sideEffect: true,
  execute(_args, { context }) {
    note(`${name} for ${context.user}`);
    if (action === 'crash') process.kill(process.pid, 'SIGKILL');
    return `${name} done`;
  },
});

function model({ system, messages }) {
  const isChild = system.includes('clerk');
  const results = messages.filter(({ role }) => role === 'tool').map(({ content }) => textOf(content));
  const next = (isChild ? ['reserve', 'refund'] : ['agent_clerk'])[results.length];
  note(`${isChild ? 'child' : 'parent'} step ${results.length}`);
  return next ? { calls: [{ name: next, arguments: { task: 'Refund 7' } }] } : results.join(' | ');
}

const agent = new Agent({
  llmClient: scriptedClient(model),
  tools: [write('reserve'), write('refund')],
  permissionEngine: createPermissionEngine({ root, rules: [{ tool: 'reserve', action: 'allow' }] }),
  transport: { confirmTool: () => 'defer' },
  extensions: [
    subagentsExtension({ agents: [{ name: 'clerk', description: 'd', instructions: 'You are the clerk.' }] }),
  ],
  sessionStore: sqliteSessionStore(join(root, 'sessions.db')),
  sessionId: 'office',
});

const { approvals } = await agent.pending();
const decisions = Object.fromEntries(approvals.map(({ callId }) => [callId, action === 'approve']));
const begins = action === 'run' || action === 'crash';
const result = await (begins ? agent.run('Go', { context: { user: 'dana' } }) : agent.resume({ decisions }));
await agent.close();
console.log(JSON.stringify(result));
