import { errorMessage, isRecord, nearestName, type OptionRule, optionRules } from '@reins/core';
import { parseJsonObject, readTextFile } from '@reins/node-kit';
import type { ReplayConfig } from '@reins/observability';
import { type Places, statePath } from '../build-context.ts';
import { API_FORMATS, type ApiFormat, type CreateAgentOptions, STARTING_MODES } from '../options.ts';
import type { Found, Warn } from './setting-list.ts';

/** The format of a settings file. A file with no `version` has this one. */
export const SETTINGS_VERSION = 1;
export const DEFAULT_MODE = 'workspace-write';

interface Settings {
  version?: number;
  model?: string;
  models?: Record<string, string>;
  api_format?: ApiFormat;
  context_window?: number;
  max_session_tokens?: number;
  max_session_cost_usd?: number;
  mode?: CreateAgentOptions['permissionMode'];
  hide_env_file?: boolean;
  agents?: { enable_builtin?: boolean };
  replay?: { enabled?: boolean; max_instances?: number };
}

type Read<T> = (settings: Settings) => T | undefined;

const { filled, flag, oneOf, wholeNumber } = optionRules;
const count = wholeNumber(1);
const modelName = filled("a model's name");
const fits = ([, holds]: OptionRule, value: unknown) => holds(value);
const isBlock = (fields: Record<string, OptionRule>) => (value: unknown) =>
  isRecord(value) &&
  Object.entries(value).every(([key, item]) => Object.hasOwn(fields, key) && fits(fields[key] as OptionRule, item));

const KEYS: Record<keyof Settings, OptionRule> = {
  version: count,
  model: modelName,
  models: [
    'like {"OLLAMA": "qwen3"}',
    (value) => isRecord(value) && Object.values(value).every((name) => fits(modelName, name)),
  ],
  api_format: oneOf(API_FORMATS),
  context_window: count,
  max_session_tokens: count,
  max_session_cost_usd: ['a number above 0', (value) => typeof value === 'number' && value > 0],
  mode: oneOf(STARTING_MODES),
  hide_env_file: flag,
  agents: ['like {"enable_builtin": true}', isBlock({ enable_builtin: flag })],
  replay: ['like {"enabled": true, "max_instances": 20}', isBlock({ enabled: flag, max_instances: count })],
};

/** The project's `.reins/settings.json`, with the user's beneath it, key by key. */
export class SettingsFiles {
  readonly #project: Settings;
  readonly #user: Settings;

  constructor(project: Settings, user: Settings) {
    this.#project = project;
    this.#user = user;
  }

  get replay(): ReplayConfig {
    return {
      enabled: this.find(({ replay }) => replay?.enabled)?.value ?? false,
      maxInstances: this.find(({ replay }) => replay?.max_instances)?.value ?? 20,
    };
  }

  find<T>(read: Read<T>): Found<T> | undefined {
    return this.ofProject(read) ?? this.ofUser(read);
  }

  ofProject<T>(read: Read<T>): Found<T> | undefined {
    const value = read(this.#project);
    return value === undefined ? undefined : { value, source: '.reins/settings.json', layer: 'project settings' };
  }

  ofUser<T>(read: Read<T>): Found<T> | undefined {
    const value = read(this.#user);
    return value === undefined ? undefined : { value, source: '~/.reins/settings.json', layer: 'user settings' };
  }

  /** Whether the project's mode allows more than the user's own, so that it counts only with trust. */
  get loosensMode(): boolean {
    const { mode = DEFAULT_MODE } = this.#user;
    return STARTING_MODES.indexOf(this.#project.mode ?? mode) > STARTING_MODES.indexOf(mode);
  }

  /** A limit on spending. A project that is not trusted can lower the user's, but not raise it. */
  limit(read: Read<number>, isTrusted: boolean): Found<number> | undefined {
    const [project, user] = [this.ofProject(read), this.ofUser(read)];
    return project && (isTrusted || !user || project.value < user.value) ? project : user;
  }
}

/** A broken file, or a bad value in it, warns and counts as absent. */
export async function readSettingsFiles({ root, home }: Places, warn: Warn): Promise<SettingsFiles> {
  return new SettingsFiles(root === home ? {} : await readSettings(root, warn), await readSettings(home, warn));
}

async function readSettings(folder: string, warn: Warn): Promise<Settings> {
  const path = statePath(folder, 'settings.json');
  const file = await readTextFile(path)
    .then((text) => parseJsonObject(text?.trim() ? text : '{}', path))
    .catch((error) => void warn(`${errorMessage(error)} It was ignored.`));
  // The keys that are known still count, since one of them may be a limit.
  if (Number(file?.version) > SETTINGS_VERSION) warn(`${path} is for a newer Reins. Upgrade to use all its settings.`);
  const usable = Object.entries(file ?? {}).filter(([key, value]) => {
    const fault = faultIn(key, value);
    if (fault) warn(`${path}: "${key}" ${fault}. It was ignored.`);
    return !fault;
  });
  return Object.fromEntries(usable);
}

function faultIn(key: string, value: unknown): string | undefined {
  if (Object.hasOwn(KEYS, key)) {
    const [expected, holds] = KEYS[key as keyof Settings];
    return holds(value) ? undefined : `must be ${expected}`;
  }
  const meant = nearestName(key, Object.keys(KEYS));
  return `is not a setting${meant ? `, but "${meant}" is` : ''}`;
}
