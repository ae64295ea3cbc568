import { type AgentEvent, defaultTransport, type Transport, type Untyped } from '@reins/core';

export interface SdkCallbacks<Context = Untyped> extends Omit<Transport<Context>, 'emit'> {
  onEvent?(event: AgentEvent): void;
}

/** A transport from callbacks. One that is left out is answered as when nobody is there. */
export function sdkTransport<Context = Untyped>(callbacks: SdkCallbacks<Context> = {}): Required<Transport<Context>> {
  return {
    emit: (event) => callbacks.onEvent?.(event),
    confirmTool: callbacks.confirmTool?.bind(callbacks) ?? defaultTransport.confirmTool,
    askUser: callbacks.askUser?.bind(callbacks) ?? defaultTransport.askUser,
    onMaxIterations: callbacks.onMaxIterations?.bind(callbacks) ?? defaultTransport.onMaxIterations,
  };
}
