import type { JsonObject } from './json.ts';

interface Part {
  /** Opaque to core: signatures, encrypted reasoning, item ids. It returns only to the message's `origin`. */
  providerData?: JsonObject;
}

export interface TextPart extends Part {
  type: 'text';
  text: string;
}

export interface ImagePart extends Part {
  type: 'image';
  mediaType: string;
  /** Base64, with no `data:` prefix. */
  data: string;
}

export interface ReasoningPart extends Part {
  type: 'reasoning';
  text: string;
}

export interface ToolCallPart extends Part {
  type: 'tool_call';
  /** Ours: unique, and made of `[A-Za-z0-9_]`. */
  id: string;
  /** The provider's id for the call. It may be missing, or repeat. */
  providerId?: string;
  name: string;
  arguments: JsonObject;
  /** Why the model's arguments could not be read. `arguments` is then empty, and the call never runs. */
  invalidArguments?: string;
}

export type ContentPart = TextPart | ImagePart;
export type AssistantPart = TextPart | ReasoningPart | ToolCallPart;

export interface UserMessage {
  role: 'user';
  content: ContentPart[];
  /** Text that rides along for the model, such as the date. Clients get it as a last text part. */
  note?: string;
  /** Written by the runtime and not by a person: a summary, or news of a write. */
  synthetic?: true;
  /** The name of the extension whose stored reminder this is. Such a message is `synthetic` too. */
  reminder?: string;
}

export interface AssistantMessage {
  role: 'assistant';
  content: AssistantPart[];
  /** The `origin` of the client that made it. */
  origin?: string;
  /** Set on a reply that the model has yet to finish. The next reply continues it. */
  paused?: true;
  /** A digest of the request that it answered, where the endpoint binds the reply's reasoning to that request. */
  boundTo?: string;
}

export interface ToolMessage {
  role: 'tool';
  callId: string;
  name: string;
  content: ContentPart[];
  isError: boolean;
}

export type Message = UserMessage | AssistantMessage | ToolMessage;
export type InitialMessage = Message | { role: 'user' | 'assistant'; content: string };
export type Input = string | readonly ContentPart[];

/** The text parts of a message's content, joined. */
export function textOf(content: readonly (ContentPart | AssistantPart)[]): string {
  let text = '';
  for (const part of content) if (part.type === 'text') text += part.text;
  return text;
}

export function textContent(text: string): TextPart[] {
  return [{ type: 'text', text }];
}

export function syntheticMessage(text: string): UserMessage {
  return { role: 'user', content: textContent(text), synthetic: true };
}

/** Whether a message is an extension's stored reminder. Those are for the model only, and no part of a transcript. */
export function isReminder(message: Message): boolean {
  return message.role === 'user' && message.reminder !== undefined;
}

export function callsOf(message: Message): ToolCallPart[] {
  return message.role === 'assistant' ? message.content.filter((part) => part.type === 'tool_call') : [];
}

/** The calls of the latest reply that have no result yet. */
export function openCalls(messages: readonly Message[]): ToolCallPart[] {
  const reply = messages.findLastIndex((message) => message.role === 'assistant');
  if (reply < 0) return [];
  const answered = new Set(messages.slice(reply + 1).map((message) => message.role === 'tool' && message.callId));
  return callsOf(messages[reply] as Message).filter((call) => !answered.has(call.id));
}
