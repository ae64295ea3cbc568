// One turn of 2,000 steps in a 32,000-token window. Prints what it measured.
import { Agent, tool } from '@reins/core';
import { scriptedClient } from '@reins/core/testing';
import { sqliteSessionStore } from '@reins/sessions';
import Database from 'better-sqlite3';
import { requestFault } from './requests.ts';

const STEPS = 2000;
const path = process.argv[2];
const store = sqliteSessionStore(path);
const gauge = new Database(path, { readonly: true });
const report = { samples: [], summaries: 0, largestRequest: 0, faults: [] };
let step = 0;

function sample() {
  globalThis.gc();
  const bytes = gauge.pragma('page_count', { simple: true }) * gauge.pragma('page_size', { simple: true });
  report.samples.push({ step, heap: process.memoryUsage().heapUsed, bytes });
}

const llmClient = scriptedClient(({ messages, tools }) => {
  const fault = requestFault(messages);
  if (fault) report.faults.push(fault);
  const text = JSON.stringify(messages.map(({ content }) => content));
  report.largestRequest = Math.max(report.largestRequest, text.length / 4);
  if (!tools.length) return `Summary ${++report.summaries}: the audit has reached page ${step}.`;
  if (!text.includes('Audit every page.')) report.faults.push(`Step ${step} has lost the request.`);
  if (step && step % 500 === 0) sample();
  if (step === STEPS) return 'Audited.';
  return { calls: [{ name: ++step % 10 ? 'read_page' : 'sign_page', arguments: { page: step } }] };
});

const parameters = { type: 'object', properties: { page: { type: 'number' } } };
const execute = ({ page }) => Buffer.alloc(4000, `Line of page ${page}. `).toString();
const agent = new Agent({
  llmClient,
  sessionStore: store,
  sessionId: 'long',
  maxContextTokens: 32_000,
  limits: { maxIterations: STEPS + 1 },
  authorize: () => true,
  tools: [
    tool({ name: 'read_page', description: 'Reads a page.', parameters, execute }),
    tool({ name: 'sign_page', description: 'Signs a page.', parameters, execute, sideEffect: true }),
  ],
});
const { status, toolCalls, error } = await agent.run('Audit every page.');
console.log(JSON.stringify({ status, toolCalls, error, ...report }));
store.close();
