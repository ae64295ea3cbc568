import { type Agent, type AgentOptions, type Awaitable, ConfigError, type Logger, silentLogger } from '@reins/core';
import type { Backend } from './ports/backend.ts';
import type { Approval, UnknownWrite } from './schemas.ts';

/** Who is asking. It must be JSON: all of it becomes the `context` of their runs. */
export interface Identity {
  tenant: string;
  user: string;
}

/** What ties an agent to the server. Pass all of it on; add your own extensions to these. */
export type AgentWiring = Required<Pick<AgentOptions, 'sessionId' | 'sessionStore' | 'transport' | 'extensions'>>;

export interface ServerLimits {
  bodyBytes: number;
  /** For each tenant, over all processes: sessions with a run under way, and runs that wait behind another. */
  concurrentRuns: number;
  queuedRuns: number;
  /** Input and output tokens that each tenant may spend in a calendar month (UTC). */
  monthlyTokens: number;
  /** Open event streams for each tenant in this process. */
  streams: number;
  /** Live text that a stream may fall behind by before it is closed. */
  streamBufferBytes: number;
  /** Sessions that this process works on at once. */
  workers: number;
  /** How long events, results and idempotency keys are kept. Transcripts stay until their session is erased. */
  retentionDays: number;
}

export interface AgentServerOptions<Who extends Identity = Identity> {
  backend: Backend;
  /** Nothing means 401. It is asked again every few seconds for as long as an event stream is open. */
  authenticate(request: Request): Awaitable<Who | undefined | null>;
  /** May this person answer this approval, or settle this write? Exactly `true` passes. Default: all in its tenant may. */
  canApprove?(who: Who, call: Approval | UnknownWrite): Awaitable<boolean>;
  /** Called whenever a session has work. The server closes the agent once it has none. */
  openAgent(wiring: AgentWiring, owner: { tenant: string }): Awaitable<Agent>;
  /** A budget for one tenant, in place of `limits.monthlyTokens`. */
  monthlyTokensOf?(tenant: string): Awaitable<number | undefined>;
  limits?: Partial<ServerLimits>;
  /** Shown at the top of the console. */
  banner?: string;
  logger?: Logger;
}

export type Settings = Omit<AgentServerOptions, 'limits' | 'logger'> & { limits: ServerLimits; logger: Logger };

export const DEFAULT_LIMITS: Readonly<ServerLimits> = {
  bodyBytes: 1_048_576,
  concurrentRuns: 1000,
  queuedRuns: 500,
  monthlyTokens: Number.POSITIVE_INFINITY,
  streams: 2000,
  streamBufferBytes: 1_048_576,
  workers: 2000,
  retentionDays: 30,
};

export function resolveSettings(options: AgentServerOptions): Settings {
  for (const name of ['authenticate', 'openAgent'] as const) {
    if (typeof options[name] !== 'function') throw new ConfigError(`The server needs a function as "${name}".`);
  }
  const limits = { ...DEFAULT_LIMITS };
  for (const [name, value] of Object.entries(options.limits ?? {})) {
    if (!Object.hasOwn(limits, name)) {
      throw new ConfigError(`"${name}" is no limit of the server. Choose from ${Object.keys(limits).join(', ')}.`);
    }
    if (value === undefined) continue;
    const least = name === 'queuedRuns' || name === 'monthlyTokens' ? 0 : 1;
    if (typeof value !== 'number' || !(value >= least)) {
      throw new ConfigError(`The limit "${name}" must be a number, at least ${least}.`);
    }
    limits[name as keyof ServerLimits] = value;
  }
  return { ...options, limits, logger: options.logger ?? silentLogger };
}
