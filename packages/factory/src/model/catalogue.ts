import type { LlmClient, Price } from '@reins/core';
import type { ModelOptions } from '../options.ts';

type Catalogue = typeof import('@pydantic/genai-prices');
type Facts = Pick<LlmClient, 'price' | 'contextWindow'>;
type Endpoint = Pick<Partial<ModelOptions>, 'baseUrl' | 'promptCacheTtl'>;

/** Models that only their vendor runs. Behind an address that the catalogue does not know, there must be a gateway. */
const HOSTED_ONLY = /^(?:gpt-(?!oss)|chatgpt-|o\d|claude-|gemini-|grok-)/i;

let catalogue: Catalogue | undefined;

/** Every provider in the catalogue is on HTTPS, so a local model needs no look-up, and no import. */
function mayBeListed(model: string, { baseUrl = '' }: Endpoint): boolean {
  return HOSTED_ONLY.test(model) || /^https:/i.test(baseUrl);
}

async function loadCatalogue(): Promise<void> {
  catalogue ??= await import('@pydantic/genai-prices');
}

/** Uses the bundled data alone. Where a price rises for long prompts, it gives the lowest tier. */
function lookUp({ calcPrice, findProvider }: Catalogue, model: string, { baseUrl, promptCacheTtl }: Endpoint): Facts {
  const providerId = baseUrl ? findProvider({ providerApiUrl: baseUrl })?.id : undefined;
  const entry = providerId || HOSTED_ONLY.test(model) ? calcPrice({}, model, { providerId }) : null;
  if (!entry) return {};
  const rate = (key: string) => {
    const listed = entry.model_price[key];
    return typeof listed === 'object' ? listed.base : listed;
  };
  const [input, output, cacheRead] = ['input_mtok', 'output_mtok', 'cache_read_mtok'].map(rate);
  const isPriced = input !== undefined && output !== undefined;
  let cacheWrite = rate('cache_write_mtok');
  // Where the catalogue has only the five-minute price, Anthropic's rule for an hour applies: twice the input price.
  if (isPriced && cacheWrite && promptCacheTtl === '1h' && /claude/i.test(model)) {
    cacheWrite = rate('cache_write_1h_mtok') ?? 2 * input;
  }
  const price: Price | undefined = isPriced ? { input, output, cacheRead, cacheWrite } : undefined;
  return { price, contextWindow: entry.model.context_window };
}

/** Gives a client, and those derived from it, the price and window that it was not given. */
export async function withCatalogueFacts(client: LlmClient, endpoint: Endpoint): Promise<LlmClient> {
  if (needsLookUp(client, endpoint)) await loadCatalogue();
  return withFacts(client, endpoint);
}

function needsLookUp(client: LlmClient, endpoint: Endpoint): boolean {
  return !(client.price && client.contextWindow) && mayBeListed(client.model, endpoint);
}

function withFacts(client: LlmClient, endpoint: Endpoint): LlmClient {
  const isWanted = needsLookUp(client, endpoint);
  let found: Facts | undefined;
  const facts = () => {
    if (isWanted && catalogue) found ??= lookUp(catalogue, client.model, endpoint);
    return found;
  };
  const own: Partial<LlmClient> = {
    get price() {
      return client.price ?? facts()?.price;
    },
    get contextWindow() {
      return client.contextWindow ?? facts()?.contextWindow;
    },
    // `derive` cannot wait for the import, so the first request does.
    generate: (request) =>
      isWanted && !catalogue ? loadCatalogue().then(() => client.generate(request)) : client.generate(request),
    derive: (settings) => withFacts(client.derive?.(settings) ?? client, endpoint),
  };
  // By descriptors, since what a client learns from its endpoint shows through getters.
  const members = { ...Object.getOwnPropertyDescriptors(client), ...Object.getOwnPropertyDescriptors(own) };
  return Object.defineProperties({}, members as PropertyDescriptorMap) as LlmClient;
}
