import type { Question, Tool } from '@reins/core';
import { TOOL_NAMES } from '@reins/node-kit';
import { FILLED_TEXT, OFF, ON, parameters, TEXT } from './parameters.ts';

export const askUserTool: Tool<Omit<Question, 'allowCustom'> & { allow_custom?: boolean }> = {
  name: TOOL_NAMES.askUser,
  description: 'Asks the user a question that you cannot settle yourself, and returns the answer.',
  parameters: parameters(
    { question: FILLED_TEXT },
    {
      header: { type: 'string', description: 'A short title' },
      options: { type: 'array', items: TEXT },
      multiple: OFF,
      allow_custom: ON,
    },
  ),
  sequential: true,
  execute: ({ allow_custom = true, multiple = false, ...question }, context) =>
    context.askUser({ ...question, multiple, allowCustom: allow_custom }),
};
