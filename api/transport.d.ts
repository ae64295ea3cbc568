import { AgentEvent, Awaitable, JsonObject, Transport, Untyped, defaultTransport } from "@reins/core";
interface CompatCallbacks {
  onConfirmation?(name: string, reason: string, args: JsonObject): Awaitable<boolean>;
  onStep?(name: string, args: JsonObject): void;
  onThinking?(text: string): void;
  onAskUser?(question: string, options: string[]): Awaitable<string>;
  onOutput?(name: string, text: string): void;
  onToolComplete?(name: string, result: string): void;
  onModelText?(text: string): void;
  onMaxIterations?: Transport['onMaxIterations'];
}
export declare function compatTransport(callbacks: CompatCallbacks): Required<Transport>;
interface EventQueue extends AsyncIterable<AgentEvent> {
  emit(event: AgentEvent): void;
  close(): void;
}
export declare function eventQueue({ limit }?: {
  limit?: number;
}): EventQueue;
export declare function fanOut<Context = Untyped>(answerer: Transport<Context>, ...listeners: Pick<Transport, 'emit'>[]): Required<Transport<Context>>;
interface SdkCallbacks<Context = Untyped> extends Omit<Transport<Context>, 'emit'> {
  onEvent?(event: AgentEvent): void;
}
export declare function sdkTransport<Context = Untyped>(callbacks?: SdkCallbacks<Context>): Required<Transport<Context>>;
export {
  type CompatCallbacks,
  type EventQueue,
  type SdkCallbacks,
  defaultTransport,
};
