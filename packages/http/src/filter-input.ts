import { ConfigError, errorMessage } from '@reins/core';
import { ApiError } from './api-error.ts';
import type { Host } from './host.ts';
import { inspectAgent } from './inspect-agent.ts';
import type { RunInput } from './schemas.ts';

const MOST_REMEMBERED = 10_000;
const WITHHELD = '[This text was not kept, because the agent could not be opened.]';

/** For each server, the sessions whose agent is known to have no filter. */
const unfiltered = new WeakMap<Host, Set<string>>();

async function mapText(input: RunInput, change: (text: string) => Promise<string>): Promise<RunInput> {
  if (typeof input === 'string') return change(input);
  return Promise.all(
    input.map(async (part) => (part.type === 'text' ? { ...part, text: await change(part.text) } : part)),
  );
}

function rememberUnfiltered(host: Host, key: string): void {
  const known = unfiltered.get(host);
  if (known && known.size < MOST_REMEMBERED) known.add(key);
  else unfiltered.set(host, new Set([key]));
}

/** Passes what a person wrote through the agent's filters, such as `scrub`. Nothing of it may be stored before that. */
export async function filterInput(host: Host, key: string, tenant: string, input: string): Promise<string>;
export async function filterInput(host: Host, key: string, tenant: string, input: RunInput): Promise<RunInput>;
export async function filterInput(host: Host, key: string, tenant: string, input: RunInput): Promise<RunInput> {
  try {
    if (unfiltered.get(host)?.has(key) || (await host.filtersText?.(tenant)) === false) return input;
    return await inspectAgent(host, { key, tenant }, async (agent) => {
      if (!agent.filtersText) rememberUnfiltered(host, key);
      return mapText(input, (text) =>
        agent.filterText(text).catch((error) => {
          throw new ApiError('invalid_request', errorMessage(error));
        }),
      );
    });
  } catch (error) {
    if (error instanceof ApiError) throw error;
    // The run is accepted and then fails with `invalid_configuration`, so its text is never needed.
    if (error instanceof ConfigError) return WITHHELD;
    host.logger.error('Could not open an agent to check an input.', { tenant, error: errorMessage(error) });
    throw new ApiError('unavailable', "The agent cannot be opened just now. The server's log has the cause.");
  }
}
