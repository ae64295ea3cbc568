import { type AgentEvent, type Awaitable, type JsonObject, type Transport, textOf } from '@reins/core';
import { sdkTransport } from './sdk-transport.ts';

/** For hosts that would rather take plain values than events. */
export interface CompatCallbacks {
  onConfirmation?(name: string, reason: string, args: JsonObject): Awaitable<boolean>;
  /** A tool is about to run. */
  onStep?(name: string, args: JsonObject): void;
  onThinking?(text: string): void;
  onAskUser?(question: string, options: string[]): Awaitable<string>;
  /** A running tool's live output. */
  onOutput?(name: string, text: string): void;
  onToolComplete?(name: string, result: string): void;
  onModelText?(text: string): void;
  onMaxIterations?: Transport['onMaxIterations'];
}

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
