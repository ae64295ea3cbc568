import type { ExtensionSession, Tool } from '@reins/core';
import { TOOL_NAMES } from '@reins/node-kit';
import { parameters } from './parameters.ts';

const STATUSES = ['pending', 'in_progress', 'completed'] as const;
const STATE_NAME = 'capabilities';
const STATE_VERSION = 1;

type Todo = { content: string; status: (typeof STATUSES)[number] };

export const todoWriteTool: Tool<{ todos: Todo[] }> = {
  name: TOOL_NAMES.todoWrite,
  description: 'Replaces your to-do list. Use it for work of several steps, and update it as you go.',
  parameters: parameters({
    todos: {
      type: 'array',
      maxItems: 100,
      items: parameters({
        content: { type: 'string', minLength: 1, maxLength: 500 },
        status: { type: 'string', enum: STATUSES },
      }),
    },
  }),
  sequential: true,
  async execute({ todos }, { session }) {
    await session.setState(STATE_NAME, { version: STATE_VERSION, todos });
    return `The list is saved: ${todos.filter(({ status }) => status === 'completed').length} of ${todos.length} completed.`;
  },
};

/** The list, for as long as something on it is open. */
export function todoReminder(session: ExtensionSession): string | undefined {
  const state = session.state(STATE_NAME) as { version: number; todos: Todo[] } | undefined;
  if (state?.version !== STATE_VERSION || state.todos.every(({ status }) => status === 'completed')) return undefined;
  // An item cannot close the reminder that it stands in, or pass for a second item.
  const rows = state.todos.map(
    ({ content, status }) => `- [${status}] ${content.replace(/\s+/g, ' ').replaceAll('</', '<\\/')}`,
  );
  return `Your to-do list:\n${rows.join('\n')}`;
}
