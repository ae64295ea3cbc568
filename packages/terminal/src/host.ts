import type { Agent, Json, Transport } from '@reins/core';

interface SavedSummary {
  id: string;
  summary: string;
  /** Epoch milliseconds. */
  createdAt: number;
}

/** Where `/save` keeps summaries. A checkpoint store from `@reins/sessions` is one. */
export interface Checkpoints {
  save(agent: Agent): Promise<SavedSummary>;
  list(): Promise<SavedSummary[]>;
  /** Takes an id or `latest`. */
  restore(agent: Agent, id: string): Promise<SavedSummary>;
}

/** What `/model` and `/provider` switch. Keys stay with the host, and are never typed into the terminal. */
export interface Models {
  setModel(model: string): unknown;
  providers: readonly { name: string; model: string }[];
  setProvider(name: string): unknown;
}

export interface OpenedAgent {
  agent: Agent;
  checkpoints?: Checkpoints;
  models?: Models;
  /** Runs after the agent has closed, to release what was opened for it. */
  close?(): unknown;
}

/** Resolves to `undefined` when the question got no answer. */
export type Confirm = (question: string) => Promise<boolean | undefined>;

export interface OpenRequest {
  root: string;
  transport: Transport;
  warn(message: string): void;
  /** Missing when nobody can be asked. */
  confirm?: Confirm;
}

export interface Stdio {
  stdin: NodeJS.ReadableStream & { isTTY?: boolean };
  stdout: NodeJS.WritableStream & { isTTY?: boolean };
  stderr: NodeJS.WritableStream & { isTTY?: boolean };
}

export interface HostOptions {
  root: string;
  open(request: OpenRequest): Promise<OpenedAgent>;
  /** The `context` of every run. */
  context?: Json;
  /** Default true. Only a terminal is ever sent colours. */
  color?: boolean;
  /** Default: the process's. */
  stdio?: Stdio;
}

export async function closeOpened({ agent, close }: OpenedAgent): Promise<void> {
  try {
    await agent.close();
  } finally {
    await close?.();
  }
}
