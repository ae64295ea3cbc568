import { stripVTControlCharacters } from 'node:util';

// Control characters other than tab and line feed, and those that reorder or hide what a person reads.
const ACTIVE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;

/**
 * Removes control sequences, so that the text can do nothing to a terminal. A sequence that is split between two pieces
 * of text still loses its escape character.
 */
export function inert(text: string): string {
  return stripVTControlCharacters(text).replace(ACTIVE, '');
}

const escapeOf = (character: string) =>
  character
    .split('')
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .join('');

/** Like `inert`, but nothing goes missing: for what a person approves, and for JSON, which stays valid. */
export function spelledOut(text: string): string {
  return text.replace(ACTIVE, escapeOf);
}

/** Formats a value as one line of JSON that is safe to print, with its line feed. */
export const jsonLine = (value: unknown) => `${spelledOut(JSON.stringify(value))}\n`;
