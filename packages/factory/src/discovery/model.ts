import { isRecord, type JsonObject } from '@reins/core';
import { modelOptionsOf } from '../llm-client.ts';
import { API_FORMATS, type ModelOptions, type ProviderOptions } from '../options.ts';
import type { ProjectSettings, Warn } from './project-settings.ts';
import { fromSettingsFile, type SettingList } from './setting-list.ts';
import type { Found, Variables } from './variables.ts';

const REQUIRED = { apiKey: 'API_KEY', baseUrl: 'BASE_URL', model: 'MODEL' } as const;

interface Sources {
  overrides: Partial<ModelOptions>;
  variables: Variables;
  file: ProjectSettings;
  list: SettingList;
  warn: Warn;
}

/** The model's options, and the names of the required variables that are missing. */
export function discoverModel({ overrides, variables, file, list, warn }: Sources) {
  const provider = (
    list.pick('provider', undefined, () => variables.text('LLM_PROVIDER'), 'OPENAI') ?? 'OPENAI'
  ).toUpperCase();
  const pick = <Name extends keyof ModelOptions>(
    name: Name,
    discover: () => Found<ModelOptions[Name]> | undefined,
    byDefault?: string,
  ) => list.pick(name, overrides[name], discover, byDefault);
  const options = modelOptionsOf({
    apiKey: pick('apiKey', () => variables.text(`${provider}_API_KEY`)),
    baseUrl: pick('baseUrl', () => variables.text(`${provider}_BASE_URL`)),
    model: pick('model', () => variables.text(`${provider}_MODEL`) ?? fromSettingsFile(file.model)),
    apiFormat: pick(
      'apiFormat',
      () => variables.choice(`${provider}_API_FORMAT`, API_FORMATS) ?? fromSettingsFile(file.api_format),
      'openai-completions',
    ),
    temperature: pick('temperature', () => variables.number('LLM_TEMPERATURE', 'decimal')),
    maxTokens: pick('maxTokens', () => variables.number('LLM_MAX_TOKENS', 'whole'), '65536'),
    extraBody: pick('extraBody', () => parseExtraBody(variables.text('LLM_EXTRA_BODY'), warn)),
    promptCache: pick('promptCache', () => variables.choice('LLM_PROMPT_CACHE', ['off', 'anthropic'] as const), 'off'),
    promptCacheTtl: pick('promptCacheTtl', () => variables.choice('LLM_PROMPT_CACHE_TTL', ['5m', '1h'] as const), '5m'),
  });
  const missing = Object.entries(REQUIRED).flatMap(([name, suffix]) =>
    name in options ? [] : `${provider}_${suffix}`,
  );
  return { options, missing };
}

function parseExtraBody(found: Found<string> | undefined, warn: Warn): Found<JsonObject> | undefined {
  if (!found) return undefined;
  try {
    const value: unknown = JSON.parse(found.value);
    if (isRecord(value)) return { ...found, value: value as JsonObject };
  } catch {
    // The parser's message would quote the text, which may hold a secret.
  }
  warn(`${found.source} is not a JSON object. It was skipped.`);
  return undefined;
}

/** Every `<PROVIDER>` whose key, URL and model are all set. */
export function discoverProviders(variables: Variables): Record<string, ProviderOptions> {
  const names = Object.keys(variables.all).flatMap((name) => /^(\w+)_API_KEY$/.exec(name)?.[1] ?? []);
  const providers = names.flatMap((name) => {
    const [apiKey, baseUrl, model, apiFormat = 'openai-completions'] = [...Object.values(REQUIRED), 'API_FORMAT'].map(
      (suffix) => variables.text(`${name}_${suffix}`)?.value,
    );
    return apiKey && baseUrl && model ? [[name, { apiKey, baseUrl, model, apiFormat }]] : [];
  });
  return Object.fromEntries(providers);
}
