import { COMPLETED, failed } from '../endings.ts';
import { errorMessage } from '../errors.ts';
import { syntheticMessage } from '../messages.ts';
import type { Ending } from '../result.ts';
import type { Checked, CompiledSchema } from '../schema.ts';
import type { Turn } from '../turn.ts';

const MOST_CORRECTIONS = 2;
const FENCE = '```';

export function outputInstructions(schema: CompiledSchema): string {
  return `Give your final answer as one JSON value and nothing else. It must fit this JSON Schema: ${JSON.stringify(schema.json)}`;
}

function withoutFence(text: string): string {
  const trimmed = text.trim();
  if (!trimmed.startsWith(FENCE) || !trimmed.endsWith(FENCE)) return trimmed;
  return trimmed.slice(FENCE.length, -FENCE.length).replace(/^json/i, '');
}

export async function parseAnswer(schema: CompiledSchema, text: string): Promise<Checked> {
  try {
    return await schema.check(JSON.parse(withoutFence(text)));
  } catch (error) {
    return { problem: errorMessage(error) };
  }
}

/** Ends the turn with this answer, unless it does not fit the run's schema and the model gets another try. */
export async function concludeAnswer(turn: Turn, text: string, rejectedBefore: number): Promise<Ending | undefined> {
  turn.text = text;
  if (!turn.outputSchema) return COMPLETED;
  const checked = await turn.wait(parseAnswer(turn.outputSchema, text));
  if (checked.problem === undefined) {
    turn.parsed = checked.value;
    return COMPLETED;
  }
  if (rejectedBefore >= MOST_CORRECTIONS) {
    return failed(
      'invalid_output',
      `The answer does not fit the output schema: ${checked.problem}. Simplify the schema, or use another model.`,
    );
  }
  const correction = `That answer is invalid: ${checked.problem}. ${outputInstructions(turn.outputSchema)}`;
  await turn.commit({ type: 'message', message: syntheticMessage(correction) });
  turn.runtime.shielded('onTextReset', () => turn.options.onTextReset?.());
  return undefined;
}
