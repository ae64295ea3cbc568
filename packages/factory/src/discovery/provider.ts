import type { Price } from '@reins/core';
import { API_FORMATS, type EnvironmentOptions, type ModelOptions } from '../options.ts';
import { KNOWN_PROVIDERS, type KnownProvider } from './known-providers.ts';
import { type Found, optionOr, rankOf, strongest } from './setting-list.ts';
import type { SettingsFiles } from './settings-files.ts';
import type { Variables } from './variables.ts';

export interface Sources {
  variables: Variables;
  files: SettingsFiles;
  /** Whether the defaults of common providers are filled in. */
  knownProviders: boolean;
}

export type FoundOptions = { [Name in keyof ModelOptions]?: Found<NonNullable<ModelOptions[Name]>> };

const DEFAULT_PROVIDER = 'OPENAI';
const REQUIRED = { apiKey: 'API_KEY', baseUrl: 'BASE_URL', model: 'MODEL' } as const;

/** The names of the variables that a provider still needs. */
export function missingVariables(name: string, found: FoundOptions): string[] {
  const required = Object.entries(REQUIRED).filter(([option]) => !found.client || option === 'model');
  return required.flatMap(([option, suffix]) => (found[option as keyof typeof REQUIRED] ? [] : `${name}_${suffix}`));
}

export function valuesOf(found: FoundOptions): Partial<ModelOptions> {
  return Object.fromEntries(Object.entries(found).flatMap(([name, item]) => (item ? [[name, item.value]] : [])));
}

function savedModel(name: string, files: SettingsFiles): Found<string> | undefined {
  return files.find(({ models = {} }) => Object.entries(models).find(([key]) => key.toUpperCase() === name)?.[1]);
}

/** The provider of the main model: the one that is named, or else the common one whose key is set. */
export function chooseProvider(overrides: EnvironmentOptions, sources: Sources): Found<string> | undefined {
  const { variables, files, knownProviders } = sources;
  const named = variables.text('LLM_PROVIDER');
  if (named) return { ...named, value: named.value.toUpperCase() };
  // A key that was found must never meet an address that was given for another.
  if (!knownProviders || overrides.apiKey !== undefined || overrides.baseUrl || overrides.client) return undefined;
  const hasAddress = variables.text(`${DEFAULT_PROVIDER}_API_KEY`) && variables.text(`${DEFAULT_PROVIDER}_BASE_URL`);
  const candidates = Object.entries(KNOWN_PROVIDERS).flatMap(([name, { needsKey }]) => {
    const model = variables.text(`${name}_MODEL`) ?? savedModel(name, files);
    const sign =
      variables.text(`${name}_API_KEY`) ?? (needsKey ? undefined : (model ?? variables.text(`${name}_BASE_URL`)));
    const isComplete =
      name === DEFAULT_PROVIDER && hasAddress && (overrides.model || model || files.find((file) => file.model));
    return sign ? [{ found: { ...sign, value: name }, hasModel: Boolean(model || isComplete), isComplete }] : [];
  });
  // The sort is stable, so the table's order settles a tie.
  candidates.sort(
    (left, right) => Number(right.hasModel) - Number(left.hasModel) || rankOf(left.found) - rankOf(right.found),
  );
  const complete = candidates.find(({ isComplete, found }) => isComplete && found.layer !== 'user .env');
  return (complete ?? candidates[0])?.found;
}

/** The main provider's settings. The options and the settings files' `model` and `api_format` are for it alone. */
export function mainProvider(chosen: Found<string> | undefined, overrides: EnvironmentOptions, sources: Sources) {
  const { variables, files } = sources;
  const name = chosen?.value ?? DEFAULT_PROVIDER;
  const saved = savedModel(name, files);
  // An SDK instance has its own address, key and protocol.
  const unlessSdk = <T>(discover: () => Found<T> | undefined) => (overrides.client ? () => undefined : discover);
  const found: FoundOptions = {
    client: optionOr(overrides.client, () => undefined),
    apiKey: optionOr(
      overrides.apiKey,
      unlessSdk(() => variables.text(`${name}_API_KEY`)),
    ),
    baseUrl: optionOr(
      overrides.baseUrl,
      unlessSdk(() => variables.text(`${name}_BASE_URL`)),
    ),
    model: optionOr(overrides.model, () =>
      strongest(
        variables.text(`${name}_MODEL`),
        saved,
        files.find((file) => file.model),
      ),
    ),
    apiFormat: optionOr(
      overrides.apiFormat,
      unlessSdk(() =>
        strongest(
          variables.choice(`${name}_API_FORMAT`, API_FORMATS),
          files.find((file) => file.api_format),
        ),
      ),
    ),
    headers: optionOr(
      overrides.headers,
      unlessSdk(() => variables.object<Record<string, string>>(`${name}_HEADERS`)),
    ),
    price: optionOr(overrides.price, () => variables.object<Price>(`${name}_PRICE`)),
    contextWindow: optionOr(overrides.contextWindow, () => variables.number(`${name}_CONTEXT_WINDOW`, 'whole')),
  };
  // With no key and no name, nothing says that the user wants this provider. A key given in code says nothing either.
  if (!sources.knownProviders || !chosen || overrides.client) return { name, found };
  const isNamed = name === DEFAULT_PROVIDER || variables.text('LLM_PROVIDER') !== undefined;
  return { name, found: withDefaults(name, found, isNamed && found.model !== saved) };
}

/** The settings of a provider that is not the main one. `isSpeltOut` is as for `withDefaults`. */
export function otherProvider(name: string, { variables, files, knownProviders }: Sources, isSpeltOut: boolean) {
  const saved = savedModel(name, files);
  const found: FoundOptions = {
    apiKey: variables.text(`${name}_API_KEY`),
    baseUrl: variables.text(`${name}_BASE_URL`),
    model: strongest(variables.text(`${name}_MODEL`), saved),
    apiFormat: variables.choice(`${name}_API_FORMAT`, API_FORMATS),
    headers: variables.object(`${name}_HEADERS`),
    price: variables.object(`${name}_PRICE`),
    contextWindow: variables.number(`${name}_CONTEXT_WINDOW`, 'whole'),
  };
  return knownProviders ? withDefaults(name, found, isSpeltOut && found.model !== saved) : found;
}

/**
 * Fills in what a common provider's settings lack. Settings that spell out the provider, key, address and model need
 * no defaults to work, so they get none: they mean the same to the apps as to a library.
 */
function withDefaults(name: string, found: FoundOptions, isSpeltOut: boolean): FoundOptions {
  const known: KnownProvider | undefined = Object.hasOwn(KNOWN_PROVIDERS, name) ? KNOWN_PROVIDERS[name] : undefined;
  if (!known) return found;
  const byDefault = <T>(value: T): Found<T> => ({ value, source: `default for ${known.label}`, layer: 'default' });
  const isOwnAddress = (found.baseUrl?.value.replace(/\/+$/, '') ?? known.baseUrl) === known.baseUrl;
  const isMessages = known.apiFormat === 'anthropic-messages';
  // Anthropic's root has no Chat Completions, so no format there cannot mean that one.
  const isSelfSufficient = isSpeltOut && !missingVariables(name, found).length;
  if (isSelfSufficient && !(isMessages && isOwnAddress && !found.apiFormat)) return found;
  // Another address under OpenAI's name is usually a server that has Chat Completions alone.
  const apiFormat = found.apiFormat ?? (isOwnAddress || isMessages ? byDefault(known.apiFormat) : undefined);
  return {
    ...found,
    apiKey: found.apiKey ?? (known.needsKey ? undefined : byDefault('')),
    baseUrl: found.baseUrl ?? byDefault(known.baseUrl),
    apiFormat,
    promptCache: isMessages && apiFormat?.value === known.apiFormat ? byDefault('anthropic' as const) : undefined,
  };
}
