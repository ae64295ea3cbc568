import { type AgentEvent, defaultTransport, type Transport, type Untyped } from '@reins/core';

/** The members of a transport as callbacks, all of them optional. */
export interface SdkCallbacks<Context = Untyped> extends Omit<Transport<Context>, 'emit'> {
  /** Gets each event. */
  onEvent?(event: AgentEvent): void;
}

/**
 * Makes a transport from callbacks. One that is left out is answered as when nobody is there.
 *
 * @example
 * const transport = sdkTransport({ onEvent: console.log, confirmTool: () => 'defer' });
 */
export function sdkTransport<Context = Untyped>(callbacks: SdkCallbacks<Context> = {}): Required<Transport<Context>> {
  return {
    emit: (event) => callbacks.onEvent?.(event),
    confirmTool: callbacks.confirmTool?.bind(callbacks) ?? defaultTransport.confirmTool,
    askUser: callbacks.askUser?.bind(callbacks) ?? defaultTransport.askUser,
    onMaxIterations: callbacks.onMaxIterations?.bind(callbacks) ?? defaultTransport.onMaxIterations,
  };
}
