import { ConfigError } from '@reins/core';
import type { ModelOptions } from '../options.ts';

type Options = Partial<ModelOptions>;

const formatOf = ({ apiFormat = 'openai-completions' }: Options) => apiFormat;

/** The options after a switch. What belongs to one endpoint or one model never follows to another. */
export function switchedOptions(current: Options, change: Options): Options {
  const kept = { ...current };
  const isNewEndpoint =
    (change.baseUrl ?? current.baseUrl) !== current.baseUrl || (change.client ?? current.client) !== current.client;
  if (isNewEndpoint) {
    if (!change.client && change.apiKey === undefined) throw new ConfigError('A new baseUrl needs its own apiKey.');
    // An SDK client says for itself which protocol it speaks.
    if (change.client) delete kept.apiFormat;
    for (const name of ['apiKey', 'baseUrl', 'client', 'headers'] as const) delete kept[name];
  }
  if (isNewEndpoint || formatOf({ ...current, ...change }) !== formatOf(current)) kept.promptCache = 'off';
  if (isNewEndpoint || (change.model ?? current.model) !== current.model) {
    delete kept.price;
    delete kept.contextWindow;
  }
  return { ...kept, ...change };
}
