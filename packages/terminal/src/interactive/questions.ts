import type { Question } from '@reins/core';
import { indent } from '../display/format.ts';
import { inert } from '../display/inert.ts';
import type { Palette } from '../display/palette.ts';
import type { Prompt } from './prompter.ts';

export function questionPrompt(asked: Question, palette: Palette): Prompt<string> {
  const { question, header, options = [], multiple } = asked;
  const allowCustom = (asked.allowCustom ?? true) || options.length === 0;
  const hints = [
    multiple && 'Separate several numbers with commas.',
    allowCustom && 'You can answer in your own words.',
  ];
  return {
    // The label keeps a model from dressing its question up as an approval.
    text: `${palette.cyan('The model asks:')}\n${indent(inert(header ? `${header}\n${question}` : question))}`,
    choices: options.map((option, index) => ({ key: String(index + 1), label: inert(option).replaceAll('\n', ' ') })),
    hint: hints.filter(Boolean).join(' '),
    ringsBell: true,
    read(line) {
      const chosen = line.split(/[\s,]+/).map((key) => options[Number(key) - 1]);
      if (!chosen.includes(undefined) && (multiple || chosen.length === 1)) return chosen.join(', ');
      return allowCustom || options.includes(line) ? line : undefined;
    },
  };
}
