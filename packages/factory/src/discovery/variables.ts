import { stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { parseEnv } from 'node:util';
import { ConfigError, errorMessage } from '@reins/core';
import { type Environment, readTextFile } from '@reins/node-kit';
import type { Warn } from './project-settings.ts';

/** A value, and where it came from. */
export interface Found<T> {
  value: T;
  source: string;
}

export function isFile(path: string): Promise<boolean> {
  return stat(path).then(
    (info) => info.isFile(),
    () => false,
  );
}

export async function nearestEnvFile(folder: string): Promise<string | undefined> {
  const path = join(folder, '.env');
  if (await isFile(path)) return path;
  return dirname(folder) === folder ? undefined : nearestEnvFile(dirname(folder));
}

/** A private copy of the environment, with a `.env` file beneath it. Empty variables count as unset. */
export class Variables {
  readonly all: Environment;
  readonly #real: Environment;
  readonly #file: string | undefined;

  private constructor(real: Environment, fromFile: Environment, file: string | undefined) {
    this.all = { ...real, ...Object.fromEntries(Object.entries(fromFile).filter(([name]) => !real[name])) };
    this.#real = real;
    this.#file = file;
  }

  static async load(real: Environment, file: string | undefined, warn: Warn): Promise<Variables> {
    const text = file && (await readTextFile(file).catch((error) => warn(`${errorMessage(error)} It was ignored.`)));
    return new Variables(real, text ? parseEnv(text) : {}, file);
  }

  text(name: string): Found<string> | undefined {
    const value = this.all[name]?.trim();
    return value ? { value, source: this.#real[name] ? name : `${name} in ${this.#file}` } : undefined;
  }

  number(name: string, kind: 'whole' | 'decimal'): Found<number> | undefined {
    const found = this.text(name);
    if (!found) return undefined;
    const [pattern, expected] =
      kind === 'whole'
        ? [/^0*[1-9]\d{0,14}$/, 'a whole number above 0']
        : [/^(\d+\.?\d*|\.\d+)$/, 'a number, 0 or more'];
    if (!pattern.test(found.value)) throw new ConfigError(`${found.source} must be ${expected}, not "${found.value}".`);
    return { ...found, value: Number(found.value) };
  }

  choice<Choice extends string>(name: string, choices: readonly Choice[]): Found<Choice> | undefined {
    const found = this.text(name);
    if (!found) return undefined;
    const value = choices.find((choice) => choice === found.value.toLowerCase());
    if (!value) throw new ConfigError(`${found.source} must be one of ${choices.join(', ')}, not "${found.value}".`);
    return { ...found, value };
  }
}
