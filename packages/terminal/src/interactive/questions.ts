import { isAbsolute, relative } from 'node:path';
import type { CallPreview, ConfirmRequest, DetailedDecision, Question } from '@reins/core';
import { argumentLines, indent, plural } from '../display/format.ts';
import { inert, spelledOut } from '../display/inert.ts';
import { explainDecision } from '../display/narrator.ts';
import type { Palette } from '../display/palette.ts';
import type { Prompt } from './prompter.ts';

const DIFF_LINES_SHOWN = 200;
const DIFF_TIMEOUT_MS = 1000;

type Diff = Extract<CallPreview, { kind: 'diff' }>;

async function diffLines({ oldText, newText }: Diff): Promise<string[]> {
  const { structuredPatch } = await import('diff');
  const patch = structuredPatch('', '', oldText ?? '', newText, '', '', { context: 2, timeout: DIFF_TIMEOUT_MS });
  if (!patch) return ['@@ the whole file is replaced @@', ...newText.split('\n').map((line) => `+${line}`)];
  return patch.hunks.flatMap((hunk) => [`@@ line ${hunk.newStart} @@`, ...hunk.lines]);
}

async function describeDiff(diff: Diff, root: string | undefined, palette: Palette): Promise<string[]> {
  const path = root && isAbsolute(diff.path) ? relative(root, diff.path) : diff.path;
  const paints = new Map(Object.entries({ '+': palette.green, '-': palette.red, '@': palette.dim }));
  const paint = (line: string) => paints.get(line.charAt(0))?.(line) ?? line;
  const lines = (await diffLines(diff)).map((line) => paint(spelledOut(line.replace(/\r$/, ''))));
  return [spelledOut(diff.oldText === null ? `${path} (a new file)` : path), ...lines];
}

function readDecision(line: string, canRemember: boolean): DetailedDecision | undefined {
  if (/^y(es)?$/i.test(line)) return { approve: true };
  if (canRemember && /^s$/i.test(line)) return { approve: true, remember: true };
  const refusal = /^(?:no?$|n\s+(.+))/is.exec(line);
  return refusal ? { approve: false, note: refusal[1] } : undefined;
}

/** Only a diff is ever cut short: the end of a command or an argument is where a surprise would be. */
export async function approvalPrompt(request: ConfirmRequest, palette: Palette): Promise<Prompt<DetailedDecision>> {
  const { name, preview, canRemember } = request;
  const compose = (body: string[]) =>
    [
      palette.yellow(palette.bold(`Allow ${name}?`)),
      ...body.filter(Boolean).map((line) => indent(line)),
      palette.dim(`Asked because: ${spelledOut(explainDecision(request))}`),
    ].join('\n');
  const args = spelledOut(argumentLines(request.arguments));
  const body =
    preview?.kind === 'diff'
      ? await describeDiff(preview, request.root, palette)
      : [preview ? spelledOut(preview.text) : args];
  const hidden = body.length - DIFF_LINES_SHOWN;
  const cutNotice = palette.yellow(`… and ${plural(hidden, 'more line')}. /details shows them all.`);
  return {
    text: compose(hidden > 0 ? [...body.slice(0, DIFF_LINES_SHOWN), cutNotice] : body),
    fullText: compose(preview?.kind === 'text' ? [...body, args] : body),
    choices: [
      { key: 'y', label: 'Yes, once' },
      ...(canRemember ? [{ key: 's', label: 'Yes, and calls like it for this session' }] : []),
      { key: 'n', label: 'No' },
    ],
    hint: '"n REASON" tells the model why.',
    read: (line) => readDecision(line, canRemember),
  };
}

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
    read(line) {
      const chosen = line.split(/[\s,]+/).map((key) => options[Number(key) - 1]);
      if (!chosen.includes(undefined) && (multiple || chosen.length === 1)) return chosen.join(', ');
      return allowCustom || options.includes(line) ? line : undefined;
    },
  };
}
