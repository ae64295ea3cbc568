import { type AgentEvent, type Awaitable, type JsonObject, type Transport, textOf } from '@reins/core';
import { sdkTransport } from './sdk-transport.ts';

/** Callbacks that take plain values, for hosts that would rather not read events. */
export interface CompatCallbacks {
  /** Asks a person to approve a call. */
  onConfirmation?(name: string, reason: string, args: JsonObject): Awaitable<boolean>;
  /** Is called when a tool is about to run. */
  onStep?(name: string, args: JsonObject): void;
  /** Gets each piece of the model's reasoning. */
  onThinking?(text: string): void;
  /** Puts a tool's question to the user. */
  onAskUser?(question: string, options: string[]): Awaitable<string>;
  /** Gets a running tool's live output. */
  onOutput?(name: string, text: string): void;
  /** Gets the result of each call. */
  onToolComplete?(name: string, result: string): void;
  /** Gets each piece of the reply's text. */
  onModelText?(text: string): void;
  /** Decides whether a turn that has reached its cap on model calls goes on. */
  onMaxIterations?: Transport['onMaxIterations'];
}

/** Makes a transport from callbacks that take plain values. */
export function compatTransport(callbacks: CompatCallbacks): Required<Transport> {
  const { onConfirmation, onAskUser, onMaxIterations } = callbacks;
  return sdkTransport({
    onEvent: (event) => dispatch(callbacks, event),
    confirmTool: onConfirmation && (({ name, reason, arguments: args }) => onConfirmation(name, reason, args)),
    askUser: onAskUser && (({ question, options = [] }) => onAskUser(question, options)),
    onMaxIterations,
  });
}

function dispatch(callbacks: CompatCallbacks, event: AgentEvent): unknown {
  switch (event.type) {
    case 'text_delta':
      return callbacks.onModelText?.(event.text);
    case 'thinking_delta':
      return callbacks.onThinking?.(event.text);
    case 'tool_start':
      return callbacks.onStep?.(event.name, event.arguments);
    case 'tool_output':
      return callbacks.onOutput?.(event.name, event.text);
    case 'tool_complete':
      return callbacks.onToolComplete?.(event.name, textOf(event.content));
    default:
      return undefined;
  }
}
