import type { ApiFormat } from '../options.ts';

/** What Reins's apps know about a common provider. */
export interface KnownProvider {
  /** Its name for people. */
  label: string;
  /** The address that is used when none is set. */
  baseUrl: string;
  /** The protocol that is used at that address. */
  apiFormat: ApiFormat;
  /** Whether it needs a key. */
  needsKey: boolean;
}

/** The providers that `knownProviders: true` fills in, by the prefix of their variables, in order of preference. */
export const KNOWN_PROVIDERS: Readonly<Record<string, KnownProvider>> = {
  OPENAI: { label: 'OpenAI', baseUrl: 'https://api.openai.com/v1', apiFormat: 'openai-responses', needsKey: true },
  ANTHROPIC: {
    label: 'Anthropic',
    baseUrl: 'https://api.anthropic.com',
    apiFormat: 'anthropic-messages',
    needsKey: true,
  },
  OPENROUTER: {
    label: 'OpenRouter',
    baseUrl: 'https://openrouter.ai/api/v1',
    apiFormat: 'openai-completions',
    needsKey: true,
  },
  GEMINI: {
    label: 'Gemini',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    apiFormat: 'openai-completions',
    needsKey: true,
  },
  OLLAMA: { label: 'Ollama', baseUrl: 'http://127.0.0.1:11434/v1', apiFormat: 'openai-completions', needsKey: false },
};
