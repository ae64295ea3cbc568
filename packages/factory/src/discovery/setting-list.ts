/** One effective setting, and where it came from. */
export interface Setting {
  /** The name of the option that it stands for, such as `model`. */
  name: string;
  /** Its value as text. Keys, headers and `extraBody` are masked. */
  value: string;
  /** The variable or file that gave it, or `option`, or `default`. */
  source: string;
}

/** The places that a value can come from. An earlier one wins. */
const LAYERS = [
  'option',
  'environment',
  'project .env',
  'project settings',
  'user .env',
  'user settings',
  'default',
] as const;

export type Layer = (typeof LAYERS)[number];

/** A value, and where it came from. */
export interface Found<T> {
  value: T;
  source: string;
  layer: Layer;
}

export type Warn = (message: string) => void;

export const rankOf = ({ layer }: Found<unknown>) => LAYERS.indexOf(layer);

/** The candidate from the layer that wins. Of two from one layer, the first wins. */
export function strongest<T>(...candidates: (Found<T> | undefined)[]): Found<T> | undefined {
  return candidates.filter((found) => found !== undefined).sort((left, right) => rankOf(left) - rankOf(right))[0];
}

/** `discover` is not even asked when there is an override, so a fault in what is overridden does no harm. */
export function optionOr<T>(override: T | undefined, discover: () => Found<T> | undefined): Found<T> | undefined {
  return override === undefined ? discover() : { value: override, source: 'option', layer: 'option' };
}

const MASKED = ['apiKey', 'extraBody', 'headers', 'client'];

/** The record of each setting that was chosen. */
export class SettingList {
  readonly settings: Setting[] = [];

  /** Chooses between an override and what `discover` finds, and records the choice. */
  pick<T>(
    name: string,
    override: T | undefined,
    discover: () => Found<T> | undefined,
    byDefault?: string,
  ): T | undefined {
    return this.record(name, optionOr(override, discover), byDefault);
  }

  record<T>(name: string, found: Found<T> | undefined, byDefault = '(not set)'): T | undefined {
    const value = found ? shown(name, found.value) : byDefault;
    this.settings.push({ name, value, source: found?.source ?? 'default' });
    return found?.value;
  }
}

function shown(name: string, value: unknown): string {
  if (MASKED.includes(name)) return value === '' ? '(none)' : '(set)';
  return typeof value === 'object' && !Array.isArray(value) ? JSON.stringify(value) : String(value);
}
