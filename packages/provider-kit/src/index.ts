export { createWireClient } from './client.ts';
export { EndpointFault } from './faults.ts';
export type { ClientOptions } from './options.ts';
export type { CacheMarker, Encoding, Protocol, Quirks, ReplyReader, RequestHead, Target } from './protocol.ts';
export { dataUrl, joinText } from './request/content.ts';
