import { errorMessage, isRecord } from '@reins/core';
import { readJsonObject } from '@reins/node-kit';
import type { ReplayConfig } from '@reins/observability';
import { API_FORMATS, type ApiFormat, type CreateAgentOptions, STARTING_MODES } from '../options.ts';
import { statePath } from '../site.ts';

export type Warn = (message: string) => void;

export interface ProjectSettings {
  model?: string;
  api_format?: ApiFormat;
  context_window?: number;
  max_session_tokens?: number;
  mode?: CreateAgentOptions['permissionMode'];
  agents?: { enable_builtin?: boolean };
  replay: ReplayConfig;
}

const isCount = (value: unknown) => Number.isSafeInteger(value) && Number(value) > 0;
const isFlag = (value: unknown) => typeof value === 'boolean';
const isBlock = (fields: Record<string, (value: unknown) => boolean>) => (value: unknown) =>
  isRecord(value) && Object.entries(value).every(([key, item]) => Object.hasOwn(fields, key) && fields[key]?.(item));
const oneOf = (choices: readonly unknown[]) =>
  [`one of ${choices.join(', ')}`, (value: unknown) => choices.includes(value)] as const;

const KEYS: Record<keyof ProjectSettings, readonly [expected: string, holds: (value: unknown) => boolean]> = {
  model: ["a model's name", (value) => typeof value === 'string' && value !== ''],
  api_format: oneOf(API_FORMATS),
  context_window: ['a whole number above 0', isCount],
  max_session_tokens: ['a whole number above 0', isCount],
  mode: oneOf(STARTING_MODES),
  agents: ['like {"enable_builtin": true}', isBlock({ enable_builtin: isFlag })],
  replay: ['like {"enabled": true, "max_instances": 20}', isBlock({ enabled: isFlag, max_instances: isCount })],
};

/** `.reins/settings.json`. A broken file, or a bad value in it, warns and counts as absent. */
export async function readProjectSettings(root: string, warn: Warn): Promise<ProjectSettings> {
  const path = statePath(root, 'settings.json');
  const file = await readJsonObject(path).catch((error) => warn(`${errorMessage(error)} It was ignored.`));
  const usable = Object.entries(file ?? {}).filter(([key, value]) => {
    const [expected, holds] = Object.hasOwn(KEYS, key) ? KEYS[key as keyof ProjectSettings] : [];
    if (holds?.(value)) return true;
    warn(`${path}: "${key}" ${expected ? `must be ${expected}` : 'is not a setting'}. It was ignored.`);
    return false;
  });
  const settings = Object.fromEntries(usable);
  const { enabled = false, max_instances = 20 } = (settings.replay ?? {}) as {
    enabled?: boolean;
    max_instances?: number;
  };
  return { ...settings, replay: { enabled, maxInstances: max_instances } };
}
