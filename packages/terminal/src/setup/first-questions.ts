import { createInterface } from 'node:readline';
import { count, oneLine } from '../display/format.ts';
import { inert } from '../display/inert.ts';
import type { Confirm, Stdio } from '../host.ts';
import { yesOrNo } from '../interactive/prompter.ts';

const MODELS_SHOWN = 20;

/** Reads lines until one is an answer. `read` says what to type when it is not. */
async function readAnswer<Answer>(stdin: Stdio['stdin'], read: (line: string) => Answer | undefined) {
  const lines = createInterface({ input: stdin, terminal: false });
  try {
    for await (const line of lines) {
      const answer = read(line.trim());
      if (answer !== undefined) return answer;
    }
    return undefined;
  } finally {
    lines.close();
  }
}

/** Makes a `Confirm` for questions that come before the interface has started. There is none without a terminal. */
export function terminalConfirm({ stdin, stderr }: Stdio = process): Confirm | undefined {
  if (!stdin.isTTY || !stderr.isTTY) return undefined;
  return (question) => {
    stderr.write(`${inert(question)} [y/n] `);
    return readAnswer(stdin, (line) => {
      const answer = yesOrNo(question).read(line);
      if (answer === undefined) stderr.write('Type y or n: ');
      return answer;
    });
  };
}

/**
 * Asks the person to choose a model, before the interface has started. They type a number or a name, or part of a
 * name to search. With no `models`, any name is taken. It resolves to `undefined` when the input ends.
 */
export function chooseModel(
  models: readonly string[],
  { stdin, stderr }: Stdio = process,
): Promise<string | undefined> {
  const showModels = (shown: readonly string[]) => {
    const rows = shown
      .slice(0, MODELS_SHOWN)
      .map((name) => `${String(models.indexOf(name) + 1).padStart(4)}  ${oneLine(name, 200)}\n`);
    const hidden = shown.length - rows.length;
    if (hidden) rows.push(`… and ${count(hidden)} more. Type part of a name to search.\n`);
    stderr.write(`${rows.join('')}${models.length ? 'Model (a number or a name)' : "The model's name"}: `);
  };
  showModels(models);
  return readAnswer(stdin, (line) => {
    const chosen = models.includes(line) ? line : models[Number(line) - 1];
    if (chosen || (!models.length && /^\S+$/.test(line))) return chosen ?? line;
    const matches = models.filter((name) => name.toLowerCase().includes(line.toLowerCase()));
    if (models.length && !matches.length) stderr.write('No model has that in its name.\n');
    showModels(matches);
    return undefined;
  });
}
