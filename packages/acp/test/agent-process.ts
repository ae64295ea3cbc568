// An ACP agent on stdio that keeps its sessions in the project, and writes notes there.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { serveAcp } from '@reins/acp';
import { Agent } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { sqliteSessionStore } from '@reins/sessions';

function model({ messages }) {
  if (messages.at(-1).role === 'tool') return `Done after ${messages.length} messages.`;
  return {
    thinking: 'A note, then.',
    calls: [{ name: 'write_file', arguments: { file_path: 'note.txt', content: 'héllo' } }],
  };
}

await serveAcp({
  input: process.stdin,
  output: process.stdout,
  openAgent: ({ cwd, sessionId, transport }) => {
    const execute = ({ file_path, content }) => writeFileSync(join(cwd, file_path), content) ?? 'Written.';
    return new Agent({
      llmClient: scriptedClient(model),
      tools: [{ name: 'write_file', description: '', parameters: { type: 'object' }, sideEffect: true, execute }],
      sessionStore: sqliteSessionStore(join(cwd, 'sessions.db')),
      sessionId,
      transport,
    });
  },
});
