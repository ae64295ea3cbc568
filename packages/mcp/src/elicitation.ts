import { isRecord, type ToolContext } from '@reins/core';
import type { ElicitRequestFormParams, ElicitResult } from './sdk.ts';

type Field = ElicitRequestFormParams['requestedSchema']['properties'][string];
type Value = string | number | boolean | string[];

const MOST_FIELDS = 20;
const ATTEMPTS = 3;

function choicesOf(field: object): string[] | undefined {
  const { type, enum: values, oneOf, anyOf = oneOf, items } = field as Record<string, unknown>;
  if (type === 'boolean') return ['yes', 'no'];
  if (Array.isArray(values)) return values;
  if (Array.isArray(anyOf)) return anyOf.map((choice) => choice.const);
  return isRecord(items) ? choicesOf(items) : undefined;
}

function parseAnswer(field: Field, answer: string): Value | undefined {
  const choices = choicesOf(field);
  const picked = field.type === 'array' ? answer.split(/[,\n]/).map((choice) => choice.trim()) : [answer];
  if (choices && !picked.every((choice) => choices.includes(choice))) return undefined;
  if (field.type === 'array') return picked;
  if (field.type === 'boolean') return answer === 'yes';
  if (field.type === 'string') return answer;
  return (field.type === 'integer' ? Number.isInteger : Number.isFinite)(Number(answer)) ? Number(answer) : undefined;
}

/** Puts a server's form to the person, a field at a time. An empty answer takes the default; nobody there declines. */
export function fillForm(
  server: string,
  form: ElicitRequestFormParams,
  askUser: ToolContext['askUser'],
): Promise<ElicitResult> {
  // A question that is deferred rejects too. Core then suspends the call, and runs it afresh when the answer comes.
  return askForFields(server, form, askUser).catch(() => ({ action: 'cancel' }));
}

async function askForFields(
  server: string,
  form: ElicitRequestFormParams,
  askUser: ToolContext['askUser'],
): Promise<ElicitResult> {
  const { properties, required = [] } = form.requestedSchema;
  if (Object.keys(properties).length > MOST_FIELDS) return { action: 'decline' };
  const header = `MCP server ${server}`;
  const consent = await askUser({
    header,
    question: form.message,
    options: ['Continue', 'Decline'],
    allowCustom: false,
  });
  if (consent !== 'Continue') return { action: 'decline' };

  const content = new Map<string, Value>();
  for (const [name, field] of Object.entries(properties)) {
    const hint = field.default === undefined ? '' : ` (default: ${field.default})`;
    const question = [field.title ?? name, field.description].filter(Boolean).join(': ') + hint;
    for (let attempt = 1; ; attempt++) {
      const answer = (
        await askUser({ header, question, options: choicesOf(field), multiple: field.type === 'array' })
      ).trim();
      const value = answer ? parseAnswer(field, answer) : field.default;
      if (value !== undefined) content.set(name, value);
      if (value !== undefined || (!answer && !required.includes(name))) break;
      if (attempt === ATTEMPTS) return { action: 'cancel' };
    }
  }
  return { action: 'accept', content: Object.fromEntries(content) };
}
