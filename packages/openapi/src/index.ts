export type { OpenApiOptions, OperationInfo } from './options.ts';
export { openapiTools } from './tools.ts';
