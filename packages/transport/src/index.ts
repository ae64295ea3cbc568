export { defaultTransport } from '@reins/core';
export { type CompatCallbacks, compatTransport } from './compat-transport.ts';
export { type EventQueue, eventQueue } from './event-queue.ts';
export { fanOut } from './fan-out.ts';
export { type SdkCallbacks, sdkTransport } from './sdk-transport.ts';
