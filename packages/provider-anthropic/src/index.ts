export type { ClientOptions, SdkClient, SdkClientOptions } from '@reins/provider-kit';
export { anthropicMessages } from './client.ts';
