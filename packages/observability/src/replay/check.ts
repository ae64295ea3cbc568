import {
  Agent,
  type AgentOptions,
  type Awaitable,
  ConfigError,
  type LlmClient,
  ReinsError,
  type Transport,
} from '@reins/core';
import type { ReplayDifference } from './compare.ts';
import { type ReplayRecord, readRecording } from './format.ts';
import { Player } from './player.ts';
import { toScript } from './script.ts';

/**
 * The agent to check: its options without `llmClient`, or a function that builds it on the client and transport that
 * it is given.
 */
export type ReplaySubject =
  | Partial<Omit<AgentOptions, 'llmClient'>>
  | ((parts: { llmClient: LlmClient; transport: Transport }) => Awaitable<Agent>);

/** What a check leaves out. */
export interface ReplayCheckOptions {
  /** The kinds of difference to pass over, such as `['prompt', 'tools']` to try a policy alone. */
  ignore?: readonly ReplayDifference['kind'][];
}

/** What a check of a recording found. */
export interface ReplayReport {
  /** Whether there is no difference. */
  ok: boolean;
  /** The first of `differences`. */
  difference: ReplayDifference | undefined;
  /** Every difference, in the order of the recording. Those of the kind `tools` come last. */
  differences: ReplayDifference[];
  /** The number of turns that were played. */
  turns: number;
  /** The number of calls that were checked. */
  calls: number;
  /** The verdict and the first difference, in words for a person. */
  summary: string;
}

/**
 * Plays a recording through today's instructions, tools and rules. No model is called, and no tool runs.
 *
 * @example
 * const { ok, summary } = await checkReplay('refunds.jsonl', { instructions, tools, authorize });
 */
export async function checkReplay(
  file: string,
  subject: ReplaySubject,
  { ignore = [] }: ReplayCheckOptions = {},
): Promise<ReplayReport> {
  if (typeof subject !== 'function' && Reflect.get(subject, 'llmClient') != null) {
    throw new ConfigError(
      'checkReplay never calls a model, so it cannot try the llmClient that it was given. Leave llmClient out.',
    );
  }
  const { header, records } = await readRecording(file);
  if (!records.some(({ type }) => type === 'model_call_completed' || type === 'permission_decision')) {
    throw new ConfigError(`The recording ${file} holds no reply of a model, so there is nothing to check.`);
  }
  const player = new Player();
  const parts = { llmClient: player.llmClient, transport: player.transport };
  const agent =
    typeof subject === 'function' ? await subject(parts) : new Agent({ ...subject, ...parts, sessionStore: undefined });
  const mode = agent.permissionMode;
  const turns = toScript(relocate(records, header.root, agent.root));
  try {
    player.attach(agent);
    for (const turn of turns) await player.play(turn);
  } finally {
    // The engine is the caller's.
    if (mode && agent.permissionMode !== mode) agent.setPermissionMode(mode);
    await agent.close();
  }
  // A call that breaks says more than the change of schema that broke it.
  const rank = ({ kind }: ReplayDifference) => Number(kind === 'tools');
  const differences = player.differences
    .filter(({ kind }) => !ignore.includes(kind))
    .sort((a, b) => rank(a) - rank(b) || a.seq - b.seq);
  const [difference] = differences;
  const scope = `${turns.length} turn(s) and ${player.callsChecked} call(s)`;
  const summary = difference
    ? `${differences.length} difference(s) in ${scope}. The first is in turn ${difference.turn}: ${difference.message}`
    : `No difference in ${scope}.`;
  return { ok: !difference, difference, differences, turns: turns.length, calls: player.callsChecked, summary };
}

/** Runs `checkReplay` for a test, and rejects with the first difference. */
export async function assertReplay(file: string, subject: ReplaySubject, options?: ReplayCheckOptions): Promise<void> {
  const { ok, summary } = await checkReplay(file, subject, options);
  if (!ok) throw new ReinsError('replay_differs', `${file}: ${summary}`);
}

/** A recording is often checked in another checkout, where its absolute paths would lie outside the project. */
function relocate(records: ReplayRecord[], from: string, to: string | undefined): ReplayRecord[] {
  if (!to || to === from || !(from?.length > 1)) return records;
  const recordedRoot = new RegExp(`(?<![\\w.-])${from.replace(/[^\w/]/g, '\\$&')}(?![\\w-]|\\.\\w)`, 'g');
  return JSON.parse(JSON.stringify(records), (_key, value) =>
    typeof value === 'string' ? value.replace(recordedRoot, () => to) : value,
  );
}
