export const BELL = '\x07';

export interface Prompt<Answer = unknown> {
  /** What is being asked, ready to print. */
  text: string;
  /** The whole of it, where `text` is cut short. */
  fullText?: string;
  choices: { key: string; label: string }[];
  hint?: string;
  /** Typing narrows the choices, for a list that may be long. */
  searchable?: boolean;
  /** The agent is what asks, so the person may be looking elsewhere. */
  ringsBell?: boolean;
  /** `undefined` for a line that is no answer. */
  read(line: string): Answer | undefined;
}

interface Waiting {
  prompt: Prompt;
  settle(answer: unknown): void;
}

/** Puts questions to the person, one at a time. Only a line that is entered while a question shows can answer it. */
export class Prompter {
  readonly #waiting: Waiting[] = [];
  readonly #show: (prompt: Prompt | undefined) => void;
  #closed = false;

  constructor(show: (prompt: Prompt | undefined) => void) {
    this.#show = show;
  }

  get current(): Prompt | undefined {
    return this.#waiting[0]?.prompt;
  }

  /** Resolves to `undefined` when the question is withdrawn. */
  ask<Answer>(prompt: Prompt<Answer>, signal?: AbortSignal): Promise<Answer | undefined> {
    if (this.#closed || signal?.aborted) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      const withdraw = () => waiting.settle(undefined);
      const waiting: Waiting = {
        prompt,
        settle: (answer) => {
          signal?.removeEventListener('abort', withdraw);
          const place = this.#waiting.indexOf(waiting);
          this.#waiting.splice(place, 1);
          if (place === 0) this.#show(this.current);
          resolve(answer as Answer | undefined);
        },
      };
      signal?.addEventListener('abort', withdraw);
      if (this.#waiting.push(waiting) === 1) this.#show(prompt);
    });
  }

  /** Whether the line was an answer. */
  answer(line: string): boolean {
    const answer = this.current?.read(line);
    if (answer !== undefined) this.#waiting[0]?.settle(answer);
    return answer !== undefined;
  }

  withdrawAll(): void {
    for (const waiting of this.#waiting.toReversed()) waiting.settle(undefined);
  }

  /** The input has ended, so no question will be answered again. */
  close(): void {
    this.#closed = true;
    this.withdrawAll();
  }
}

export function yesOrNo(text: string): Prompt<boolean> {
  const answers = new Map(Object.entries({ y: true, yes: true, n: false, no: false }));
  return {
    text,
    choices: [
      { key: 'y', label: 'Yes' },
      { key: 'n', label: 'No' },
    ],
    read: (line) => answers.get(line.toLowerCase()),
  };
}

/** A numbered list. The answer is a number, or text that only one label holds. */
export function pickOne<Item>(text: string, items: readonly Item[], labelOf: (item: Item) => string): Prompt<Item> {
  const choices = items.map((item, index) => ({ key: String(index + 1), label: labelOf(item) }));
  return {
    text,
    choices,
    searchable: true,
    read(line) {
      const [first, second] = matchingChoices(choices, line);
      return first && !second ? items[Number(first.key) - 1] : undefined;
    },
  };
}

export function matchingChoices(choices: Prompt['choices'], typed: string): Prompt['choices'] {
  const exact = choices.find(({ key, label }) => key === typed || label === typed);
  return exact ? [exact] : choices.filter(({ label }) => label.toLowerCase().includes(typed.toLowerCase()));
}
