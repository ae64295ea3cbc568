import { resolve } from 'node:path';
import { type AndOr, type Command, forEachChild, type Pipeline, parse, type Redirect, type SyntaxNode } from 'unbash';
import { readArguments } from './options.ts';
import { hasLiveSubscript, LIVE_SUBSCRIPT, trapIn } from './syntax-traps.ts';
import { joinWords, literalWord, programOf, readWords, unknownWord, type Word } from './words.ts';
import { assignedValue, innerOf } from './wrappers.ts';

/** The folders that the shell may be in. `undefined` is one that cannot be known. */
export type Folders = readonly (string | undefined)[];

export interface CommandStep {
  kind: 'command';
  assignments: Word[];
  words: Word[];
  folders: Folders;
  /** The command that runs this one. */
  outer?: CommandStep;
}

/** One thing that a line does. `possible` marks a guess at what a program makes of its arguments. */
export type Step = { possible?: boolean } & (
  | CommandStep
  | { kind: 'file'; access: 'read' | 'write'; target: Word; folders: Folders }
  /** It can run a command that the line does not show. `unread` means that some of the line yielded no steps. */
  | { kind: 'hidden'; why: string; unread?: boolean }
  /** Syntax that runs nothing of its own, but can change what other commands do. */
  | { kind: 'construct'; name: string }
  | { kind: 'fork-bomb' }
);

interface Scope {
  depth: number;
  outer?: CommandStep;
  possible?: boolean;
  /** It may run many times, or later than where it is written. */
  repeats?: boolean;
  /** The functions being defined around it. */
  functions?: readonly string[];
  concurrent?: boolean;
  /** What the line feeds to its standard input. */
  input?: string;
}

const LONGEST_LINE = 200_000;
const MOST_STEPS = 500;
const MOST_WORDS = 1000;
// A word may be looked up on the disk, so it counts for many characters.
const WORD_COST = 50;
const DEEPEST_WRAPPING = 24;
const MOST_FOLDERS = 8;

const CONSTRUCTS: Partial<Record<SyntaxNode['type'], string>> = {
  For: 'a for loop',
  ArithmeticFor: 'a for loop',
  Select: 'a select loop',
  Function: 'a function definition',
  Coproc: 'a coprocess',
  TestCommand: 'a [[ test ]]',
  ArithmeticCommand: 'arithmetic',
  ArithmeticExpansion: 'arithmetic',
  SimpleExpansion: 'a variable',
  ParameterExpansion: 'a variable',
  FileDescriptorVariable: 'a named file descriptor',
};
const LOOPS = new Set(['For', 'ArithmeticFor', 'Select', 'While']);
const SUBSHELLS = new Set(['Subshell', 'ProcessSubstitution']);
const COMMAND_VARIABLE = /^\w*(?:PAGER|EDITOR|VISUAL|_COMMAND|ASKPASS|GIT_SSH|EXTERNAL_DIFF)=/;
const CODE_VARIABLE =
  /^(?:BASH_ENV|PS4|BASH_ALIASES|BASH_CMDS|BASH_FUNC_\S*|GIT_CONFIG_(?:PARAMETERS|VALUE_\d+))(?:\+?=|\[)/;
const EVALUATES_SUBSCRIPTS = /^(?:let|declare|typeset|local|export|readonly|unset|read|printf|test|\[|wait)$/;

/** Everything that a command line would do, in the order it is written. */
export function stepsOf(line: string, folder: string, home: string): Step[] {
  const reader = new LineReader(folder, home);
  reader.script(literalWord(line), { depth: 0 });
  return reader.steps;
}

class LineReader {
  readonly steps: Step[] = [];
  readonly #home: string;
  #folders: Folders;
  #budget = LONGEST_LINE * 4;

  constructor(folder: string, home: string) {
    this.#folders = [folder];
    this.#home = home;
  }

  script({ text, literal }: Word, scope: Scope): void {
    if (!literal) this.#hidden('it runs text that is put together when it runs', scope);
    if (text.length > LONGEST_LINE) this.#unread(`it is longer than ${LONGEST_LINE} characters`);
    else if (text.includes('\0')) this.#unread('it holds a NUL character');
    else if (this.#afford(text.length, scope)) this.#visit(parse(text), scope);
  }

  #afford(characters: number, { depth }: Scope): boolean {
    if (this.#budget < 0) return false;
    this.#budget -= characters;
    if (this.#budget >= 0 && this.steps.length < MOST_STEPS && depth <= DEEPEST_WRAPPING) return true;
    this.#unread('it has too many parts to follow');
    this.#budget = -1;
    return false;
  }

  #unread(why: string): void {
    this.steps.push({ kind: 'hidden', why, unread: true });
  }

  #hidden(why: string, { possible }: Scope): void {
    this.steps.push({ kind: 'hidden', why, possible });
  }

  #visit(node: SyntaxNode, scope: Scope): void {
    if (this.#budget < 0) return;
    const name = CONSTRUCTS[node.type];
    if (name && !scope.possible && this.#afford(0, scope)) this.steps.push({ kind: 'construct', name });
    this.#checkSyntax(node, scope);
    if (node.type === 'Command') this.#simpleCommand(node, scope);
    else if (node.type === 'AndOr') this.#chain(node, scope);
    else if (node.type === 'Pipeline') this.#pipeline(node, scope);
    else if (node.type === 'Redirect') this.#redirect(node, scope);
    else if (node.type === 'Redirected') {
      // The files are opened first, before any `cd` inside.
      for (const child of [...node.redirects, node.command]) this.#visit(child, scope);
    } else this.#descend(node, scope);
  }

  #checkSyntax(node: SyntaxNode, scope: Scope): void {
    const [error] = (node.type === 'Script' && !scope.possible && node.errors) || [];
    if (error) this.#unread(`it cannot be parsed (${error.message})`);
    const trap = trapIn(node);
    if (trap && this.#afford(0, scope)) this.#hidden(trap, scope);
    // To a plain POSIX shell, `((` opens two subshells.
    if (node.type === 'ArithmeticCommand') {
      this.script(literalWord(node.body), { depth: scope.depth + 1, possible: true });
    }
  }

  #descend(node: SyntaxNode, scope: Scope): void {
    const before = this.#folders;
    const inner = { ...scope };
    if (node.type === 'Function') {
      inner.functions = [...(scope.functions ?? []), node.name.value];
      this.#folders = [...before, undefined];
    }
    inner.repeats ||= LOOPS.has(node.type) || node.type === 'Function';
    inner.concurrent ||= node.type === 'Statement' && node.background;
    const [start, first] = [this.#folders, this.steps.length];
    forEachChild(node, (child) => this.#visit(child, inner));
    const moved = this.#folders !== start;
    // The next round of a loop starts where this one ended.
    if (moved && LOOPS.has(node.type)) {
      for (const step of this.steps.slice(first)) if ('folders' in step) step.folders = [...step.folders, undefined];
    }
    if (!moved || SUBSHELLS.has(node.type)) this.#folders = before;
  }

  /** After `cd x &&` the shell is surely in `x`. After the chain, it may be anywhere it has been. */
  #chain({ commands, operators }: AndOr, scope: Scope): void {
    const start = this.#folders;
    const visited = new Set(start);
    commands.forEach((command, index) => {
      if (operators[index - 1] === '||' && visited.size > start.length) this.#folders = [...visited];
      const before = this.#folders;
      this.#visit(command, scope);
      for (const folder of this.#folders) visited.add(folder);
      const isSure = operators[index] === '&&' && operators[index - 1] !== '||' && !scope.repeats;
      if (isSure && command.type === 'Command' && command.name?.text === 'cd') {
        this.#folders = this.#destinations(this.#wordsOf(command), before);
      }
    });
    this.#folders = start;
    this.#mayMoveTo([...visited]);
  }

  #pipeline({ commands }: Pipeline, scope: Scope): void {
    let input: string | undefined;
    for (const command of commands) {
      this.#visit(command, { ...scope, input, concurrent: scope.concurrent || commands.length > 1 });
      if (command.type !== 'Command') continue;
      const words = this.#wordsOf(command);
      const prints = /^(?:echo|printf)$/.test(programOf(words));
      input = prints ? joinWords(readArguments(words.slice(1), { leading: true }).operands) : inputOf(command);
    }
  }

  #redirect(node: Redirect, scope: Scope): void {
    this.#descend(node, scope);
    const { operator, target } = node;
    if (!target || (operator.endsWith('&') && /^(?:\d+-?|-)$/.test(target.text))) return;
    if (target.parts?.length === 1 && target.parts[0]?.type === 'ProcessSubstitution') return;
    const access = operator === '<' || operator === '<&' ? 'read' : 'write';
    const [word, ...others] = readWords(target, this.#home);
    if ((word?.literal && word.text === '/dev/null' && !others.length) || !this.#afford(0, scope)) return;
    const file = word && !others.length ? word : unknownWord(target.text);
    this.steps.push({ kind: 'file', access, target: file, folders: this.#folders, possible: scope.possible });
  }

  #wordsOf({ name, args }: Command): Word[] {
    return (name ? [name, ...args] : args).flatMap((word) => readWords(word, this.#home));
  }

  #simpleCommand(node: Command, scope: Scope): void {
    this.#descend(node, scope);
    const assignments = node.prefix.flatMap((item) => (item.type === 'Assignment' ? readWords(item, this.#home) : []));
    this.#command(this.#wordsOf(node), assignments, { ...scope, input: inputOf(node) ?? scope.input });
  }

  #command(words: Word[], assignments: Word[], scope: Scope): void {
    if (!(words.length || assignments.length) || !this.#afford(Math.min(words.length, MOST_WORDS) * WORD_COST, scope))
      return;
    if (words.length > MOST_WORDS) this.#unread(`it has more than ${MOST_WORDS} words`);
    const { outer, possible } = scope;
    const step: CommandStep = {
      kind: 'command',
      words: words.slice(0, MOST_WORDS),
      assignments,
      folders: this.#folders,
      outer,
    };
    this.steps.push(Object.assign(step, { possible }));
    const program = programOf(words);
    if (words[0] && !words[0].literal) this.#hidden('its program is not known until it runs', scope);
    if (scope.concurrent && scope.functions?.includes(words[0]?.text ?? '')) this.steps.push({ kind: 'fork-bomb' });
    if (/^(?:cd|pushd|popd)$/.test(program)) {
      this.#mayMoveTo([...this.#destinations(words, this.#folders), ...(scope.repeats ? [undefined] : [])]);
    }
    const within = { ...scope, depth: scope.depth + 1, outer: step };
    this.#variables(step, within);
    this.#wrapped(step, within);
  }

  /** Some variables hold commands, and some builtins evaluate what they are given. */
  #variables({ words, assignments }: CommandStep, scope: Scope): void {
    const program = programOf(words);
    const sets = /^(?:env|sudo|export|declare|typeset|local|readonly)$/.test(program);
    const settings = [...assignments, ...(sets ? words : [])];
    const evaluated = [...assignments, ...(EVALUATES_SUBSCRIPTS.test(program) ? words.slice(1) : [])];
    if (settings.some(({ text }) => CODE_VARIABLE.test(text)))
      this.#hidden('it sets a variable that is run as code', scope);
    if (evaluated.some(({ text }) => hasLiveSubscript(text))) this.#hidden(LIVE_SUBSCRIPT, scope);
    for (const setting of settings.filter(({ text }) => COMMAND_VARIABLE.test(text))) {
      this.script(assignedValue(setting), { ...scope, possible: true });
    }
  }

  #wrapped({ words }: CommandStep, outside: Scope): void {
    const { commands = [], scripts = [], possible, elsewhere, readsInput, hidden } = innerOf(words);
    const scope = { ...outside, possible: outside.possible || possible };
    if (hidden) this.#hidden(`${programOf(words)} may run more than its arguments show`, outside);
    if (readsInput) this.#hidden(`${programOf(words)} runs whatever it is fed`, outside);
    const before = this.#folders;
    if (elsewhere) this.#folders = [undefined];
    for (const command of commands) this.#command(command, [], scope);
    const fed = readsInput && scope.input ? [literalWord(scope.input)] : [];
    for (const script of [...scripts, ...fed]) this.script(script, { ...scope, input: undefined });
    if (elsewhere || !/^(?:eval|builtin|command|time|source|\.|trap)$/.test(programOf(words))) this.#folders = before;
  }

  #destinations(words: Word[], from: Folders): Folders {
    const parsed = readArguments(words.slice(1));
    const [target] = parsed.operands;
    if (!target) return [programOf(words) === 'cd' ? this.#home : undefined];
    const { path } = target;
    if (path === undefined || /^[+-]|[*?[]/.test(path) || programOf(words) === 'popd') return [undefined];
    return from.map((folder) => (folder || path.startsWith('/') ? resolve(folder ?? '/', path) : undefined));
  }

  #mayMoveTo(folders: Folders): void {
    const all = [...new Set([...this.#folders, ...folders])];
    if (all.length === this.#folders.length) return;
    this.#folders = all.length > MOST_FOLDERS ? [...all.slice(0, MOST_FOLDERS), undefined] : all;
  }
}

function inputOf({ redirects }: Command): string | undefined {
  const here = redirects.findLast(({ type }) => type !== 'Redirect');
  return here?.type === 'HereDoc' ? here.body.text : here?.target?.value;
}
