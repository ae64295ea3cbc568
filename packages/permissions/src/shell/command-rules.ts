import { isGuard, matches, type Rule, type Spellings } from '../rules.ts';
import { looksOf } from './safe-commands.ts';
import type { CommandStep } from './steps.ts';
import { joinWords, programOf, unknownWord, type Word } from './words.ts';

const MOST_FORMS = 8;
const SPANS_COMMANDS = /\\\||\[\|\]|[&;>]/;
const INERT_PROGRAM = /^(?:printf|test|\[|cd|export)$/;

const quoted = ({ text }: Word) => (/^[^\s'"\\;&|<>()`$]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

/** The one text that an allow rule sees: the command as it would be typed, with quotes only where they matter. */
const spell = ({ assignments, words }: CommandStep) => [...assignments, ...words].map(quoted).join(' ');

export const isLiteral = ({ assignments, words }: CommandStep) =>
  [...assignments, ...words].every((word) => word.literal);

/** The command with its program's folder left out, and also without the options that come before a subcommand. */
function bareForms(words: Word[]): Word[][] {
  const [first, ...args] = words;
  if (!first) return [];
  const program = { ...first, text: programOf(words), known: first.literal ? programOf(words) : '' };
  const forms = [[program, ...args]];
  const isOption = (index: number) => args[index]?.text.startsWith('-');
  for (let index = 1; index < args.length && (isOption(index - 1) || isOption(index - 2)); index++) {
    if (forms.length > MOST_FORMS) return [...forms, [program, unknownWord('')]];
    if (!isOption(index)) forms.push([program, ...args.slice(index)]);
  }
  return forms;
}

/** The rules for shell calls, as they apply to the commands of one line. */
export class CommandRules {
  readonly #rules: readonly Rule[];
  readonly #args: Record<string, unknown>;
  readonly #folderNames: Map<Rule, Spellings>;

  constructor(rules: readonly Rule[], args: Record<string, unknown>, folderNames: Map<Rule, Spellings>) {
    this.#rules = rules;
    this.#args = args;
    this.#folderNames = folderNames;
  }

  #matches(rule: Rule, command: string[], except?: string): boolean {
    return matches(rule, this.#args, { ...this.#folderNames.get(rule), command }, except);
  }

  /** A guard on the line as a whole: it names no command, or it spells an operator, as `curl .*\| *sh` does. */
  forLine(line: string, isParsed: boolean): Rule | undefined {
    return this.#rules.find((rule) => {
      const source = rule.args.get('command')?.regex.source;
      const applies = source === undefined ? rule.action === 'deny' : !isParsed || SPANS_COMMANDS.test(source);
      return applies && isGuard(rule) && this.#matches(rule, [line]);
    });
  }

  forCommand(step: CommandStep): Rule | undefined {
    if (!this.#rules.length) return undefined;
    const strict = isLiteral(step) ? [spell(step)] : [];
    const generous = [spell(step), ...[step.words, ...bareForms(step.words)].map((words) => joinWords(words).trim())];
    return this.#rules.find((rule) => this.#matches(rule, isGuard(rule) ? generous : strict));
  }

  /** An allow for `sudo apt update` covers the `apt` inside, while one for `sudo` alone does not. */
  forOuter({ outer, words }: CommandStep): Rule | undefined {
    for (let step = outer; step; step = step.outer) {
      const rule = this.forCommand(step);
      const named = rule?.args
        .get('command')
        ?.regex.source.replace(/\\[a-z]/gi, ' ')
        .replaceAll('\\', '')
        .split(/[^\w.-]+/);
      if (rule?.action === 'allow' && named?.includes(programOf(words))) return rule;
    }
    return undefined;
  }

  /** The first rule that names no command, and so speaks for all of them. */
  forAnything(): Rule | undefined {
    return this.#rules.find((rule) => this.#matches(rule, []));
  }

  /** A guard that could match once the shell has filled in what is not known yet. */
  inDoubt(step?: CommandStep): Rule | undefined {
    const forms = step ? bareForms(step.words) : [[unknownWord('')]];
    const starts = forms.filter((words) => words.some((word) => !word.literal)).map(knownStart);
    if (!starts.length) return undefined;
    const program = step ? programOf(step.words) : '';
    const onlyLooks = step && program !== 'git' && (INERT_PROGRAM.test(program) || looksOf(step.words));
    return this.#rules.find((rule) => {
      const pattern = rule.args.get('command');
      if (!pattern || !isGuard(rule) || !this.#matches(rule, [], 'command')) return false;
      if (!pattern.prefixes) return !onlyLooks || pattern.regex.source.includes(program);
      return pattern.prefixes.some((prefix) =>
        starts.some((start) => start.startsWith(prefix) || prefix.startsWith(start)),
      );
    });
  }
}

function knownStart(words: Word[]): string {
  const upToUnknown = words.slice(0, words.findIndex((word) => !word.literal) + 1);
  return upToUnknown.map((word) => word.known).join(' ');
}
