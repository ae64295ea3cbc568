import { sameJson } from '../json.ts';

/** One check of a contract kit. With any runner: `for (const { name, run } of cases) test(name, run)`. */
export interface ContractCase {
  name: string;
  run(): Promise<void>;
}

export function ensure(condition: unknown, expectation: string): asserts condition {
  if (!condition) throw new Error(`Contract broken: ${expectation}.`);
}

/** Compares as JSON. */
export function ensureEqual(actual: unknown, expected: unknown, subject: string): void {
  const [got, wanted] = [JSON.stringify(actual ?? null), JSON.stringify(expected ?? null)];
  ensure(sameJson(JSON.parse(got), JSON.parse(wanted)), `${subject} should be ${wanted}, but is ${got}`);
}

/** Resolves to what the work rejected with. */
export async function ensureRejects(work: () => unknown, subject: string): Promise<unknown> {
  try {
    await work();
  } catch (error) {
    return error;
  }
  ensure(false, `${subject} should be refused`);
}
