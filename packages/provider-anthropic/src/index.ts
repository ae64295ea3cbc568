export type { ClientOptions } from '@reins/provider-kit';
export { anthropicMessages } from './client.ts';
