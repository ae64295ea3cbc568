import type { Found } from './variables.ts';

export interface Setting {
  name: string;
  /** For showing: keys and `extraBody` are masked. */
  value: string;
  source: string;
}

const MASKED = ['apiKey', 'extraBody'];

/** Chooses between the sources of each setting, and keeps a record of the choice. */
export class SettingList {
  readonly settings: Setting[] = [];

  /** `discover` is not even asked when there is an override, so a fault in what is overridden does no harm. */
  pick<T>(
    name: string,
    override: T | undefined,
    discover: () => Found<T> | undefined,
    byDefault?: string,
  ): T | undefined {
    const found = override === undefined ? discover() : { value: override, source: 'option' };
    const value = found && (MASKED.includes(name) ? '(set)' : String(found.value));
    this.settings.push({ name, value: value ?? byDefault ?? '(not set)', source: found?.source ?? 'default' });
    return found?.value;
  }
}

export function fromSettingsFile<T>(value: T | undefined): Found<T> | undefined {
  return value === undefined ? undefined : { value, source: '.reins/settings.json' };
}
