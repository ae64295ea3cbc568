import { matchesKey } from '@earendil-works/pi-tui';
import type { Palette } from '../display/palette.ts';
import { matchingChoices, type Prompt } from '../interactive/prompter.ts';
import { wrap } from './layout.ts';

const MOST_SHOWN = 10;

/** The answers to the open question, and the one that the arrow keys have reached. */
export class Choices {
  readonly prompt: Prompt;
  /** None at first, so that an Enter meant for something else answers nothing. */
  #selectedKey: string | undefined;

  constructor(prompt: Prompt) {
    this.prompt = prompt;
  }

  /** The key of the choice that Enter would give, with this text in the editor. */
  chosen(typed: string): string | undefined {
    return this.#reachable(typed).find((choice) => choice.key === this.#selectedKey)?.key;
  }

  /** Whether the key moved the selection. */
  move(key: string, typed: string): boolean {
    const choices = this.#reachable(typed);
    const index = choices.findIndex((choice) => choice.key === this.#selectedKey);
    if (choices.length && matchesKey(key, 'down')) this.#selectedKey = choices[(index + 1) % choices.length]?.key;
    else if (choices.length && matchesKey(key, 'up')) this.#selectedKey = choices.at(Math.max(index, 0) - 1)?.key;
    else return false;
    return true;
  }

  render(typed: string, width: number, { bold, cyan, dim }: Palette): string[] {
    const { choices: all, searchable, hint } = this.prompt;
    const choices = searchable ? this.#reachable(typed) : all;
    const first = Math.max(0, choices.findIndex((choice) => choice.key === this.#selectedKey) - MOST_SHOWN + 1);
    const lines = choices.slice(first, first + MOST_SHOWN).flatMap((choice) => {
      const margin = choice.key.length + 4;
      const [start, ...rest] = wrap(choice.label, Math.max(width - margin, 1));
      const under = rest.map((line) => ' '.repeat(margin) + line);
      if (choice.key === this.#selectedKey) return [`❯ ${choice.key}  ${start}`, ...under].map(cyan);
      return [`  ${bold(choice.key)}  ${start}`, ...under];
    });
    const below = choices.length - first - MOST_SHOWN;
    const how = `${searchable ? 'Type a number or some words,' : 'Type a key'} or pick with ↑↓, then Enter.`;
    const help = [below > 0 && `${below} more below.`, all.length && how, hint, 'Esc stops.'].filter(Boolean);
    return [...lines, ...wrap(dim(help.join(' ')), width)];
  }

  #reachable(typed: string): Prompt['choices'] {
    const { choices, searchable } = this.prompt;
    if (!typed) return choices;
    return searchable ? matchingChoices(choices, typed.trim()) : [];
  }
}
