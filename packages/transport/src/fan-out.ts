import type { Transport, Untyped } from '@reins/core';
import { sdkTransport } from './sdk-transport.ts';

/**
 * Sends each event to every transport. A question goes to the first alone, so that adding a listener can never
 * add someone who says yes. A listener that fails does not keep the event from the others.
 */
export function fanOut<Context = Untyped>(
  answerer: Transport<Context>,
  ...listeners: Pick<Transport, 'emit'>[]
): Required<Transport<Context>> {
  const everyone = [answerer, ...listeners];
  return sdkTransport({
    // The agent logs the rejection.
    onEvent: (event) => Promise.all(everyone.map(async (listener) => listener.emit?.(event))),
    confirmTool: answerer.confirmTool?.bind(answerer),
    askUser: answerer.askUser?.bind(answerer),
    onMaxIterations: answerer.onMaxIterations?.bind(answerer),
  });
}
