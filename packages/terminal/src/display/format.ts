import { headOf, type JsonObject } from '@reins/core';
import { inert } from './inert.ts';

export const count = (value: number) => value.toLocaleString('en-US');

export const plural = (value: number, noun: string) => `${count(value)} ${noun}${value === 1 ? '' : 's'}`;

export const shortCount = (value: number) =>
  value.toLocaleString('en-US', { notation: 'compact', maximumFractionDigits: 1 }).toLowerCase();

export function elapsed(milliseconds: number): string {
  const seconds = Math.floor(milliseconds / 1000);
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
}

export const indent = (text: string, margin = '  ') => text.replace(/^(?=.)/gm, margin);

export function oneLine(text: string, limit = 70): string {
  const line = inert(headOf(text, limit * 20))
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > limit ? `${headOf(line, limit - 1)}…` : line;
}

/** Pads every column but the last. */
export function table(rows: readonly (readonly string[])[]): string {
  const widthOf = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const widths = rows[0]?.map((_, column) => widthOf(column)) ?? [];
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

/** A call's arguments at a glance. */
export function argumentSummary(args: JsonObject): string {
  const values = Object.values(args).map((value) => (typeof value === 'string' ? value : JSON.stringify(value)));
  return oneLine(values.map((value) => oneLine(value, 60)).join(', '), 60);
}

/** A call's arguments in full, one to a line. */
export function argumentLines(args: JsonObject): string {
  return Object.entries(args)
    .map(
      ([name, value]) =>
        `${name}: ${(typeof value === 'string' ? value : JSON.stringify(value)).replaceAll('\n', '\n  │ ')}`,
    )
    .join('\n');
}

/** Small sums keep the digits that tell them apart. */
export const dollars = (amount: number) => `$${amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2)}`;

export const localTime = (epochMs: number) => new Date(epochMs).toLocaleString('sv').slice(0, 16);
