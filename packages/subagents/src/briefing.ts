import { type ExtensionSession, headOf, isReminder, type Message, type SpawnOptions, textOf } from '@reins/core';
import { type AgentDefinition, allowedTools } from './definitions.ts';

const DEFAULT_MAX_TURNS = 15;
const RECENT_MESSAGES = 10;
const LONGEST_MESSAGE = 400;
const LONGEST_RESULT = 300;

const ROLE =
  'You work for another agent, which sees only your final message. Make that message a complete report, ' +
  'and send it only when you have finished or cannot go on.';

/** What a child starts with: its own instructions, the task, and a glimpse of the parent's conversation. */
export function briefing(definition: AgentDefinition, task: string, parent: ExtensionSession): SpawnOptions {
  const { name, instructions, maxTurns = DEFAULT_MAX_TURNS, model, temperature } = definition;
  const recent = parent.messages
    .filter((message) => !isReminder(message))
    .slice(-RECENT_MESSAGES)
    .flatMap(summarise)
    .join('\n');
  const background = `\n\nFor background only, the end of the conversation that led to this task:\n${quoted('parent-conversation', recent)}`;
  return {
    name,
    input: recent ? task + background : task,
    instructions: [instructions, ROLE].filter(Boolean).join('\n\n'),
    tools: allowedTools(definition, parent.toolNames),
    maxIterations: maxTurns,
    model,
    temperature,
  };
}

function summarise(message: Message): string[] {
  const text = textOf(message.content).trim();
  if (!text) return [];
  const [speaker, limit] =
    message.role === 'tool' ? [`result of ${message.name}`, LONGEST_RESULT] : [message.role, LONGEST_MESSAGE];
  // As a JSON string, so that a tool's result cannot pose as a line of the user's.
  return [`${speaker}: ${JSON.stringify(headOf(text, limit))}${text.length > limit ? '…' : ''}`];
}

/** Text between tags that it cannot close. */
export function quoted(tag: string, text: string): string {
  return `<${tag}>\n${text.replaceAll('</', '<\\/')}\n</${tag}>`;
}
