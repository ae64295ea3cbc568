// The model names that the installed SDKs list.
import { readFileSync } from 'node:fs';

const sdkFile = (provider, path) =>
  readFileSync(new URL(`../../packages/provider-${provider}/node_modules/${path}`, import.meta.url), 'utf8');

function membersOf(source, type) {
  const [, union] = new RegExp(`export type ${type} = (.*);`).exec(source);
  return Array.from(union.matchAll(/'([^']+)'/g), ([, name]) => name);
}

export const OPENAI_MODELS = membersOf(sdkFile('openai', 'openai/resources/shared.d.ts'), 'ChatModel');

/** Anthropic's SDK takes a model off this list when it is deprecated. */
export const ANTHROPIC_MODELS = membersOf(
  sdkFile('anthropic', '@anthropic-ai/sdk/resources/messages/messages.d.ts'),
  'Model',
);

/** 5.6 for `gpt-5.6-sol`, and 0 for a name with no such number. */
export const gptVersion = (model) => Number(/^gpt-(\d+(?:\.\d+)?)/.exec(model)?.[1] ?? 0);
