import { Awaitable, Logger, Tool, Untyped } from "@reins/core";
interface OperationInfo {
  name: string;
  operationId: string | undefined;
  method: string;
  path: string;
  tags: readonly string[];
}
type Values = Readonly<Record<string, string | undefined>>;
type HostValues<Context = Untyped> = Values | ((context: Context, operation: OperationInfo) => Awaitable<Values>);
interface OpenApiOptions<Context = Untyped> {
  baseUrl?: string | URL;
  include?: readonly string[] | ((operation: OperationInfo) => boolean);
  reads?: readonly string[];
  untrusted?: boolean | readonly string[];
  headers?: HostValues<Context>;
  query?: HostValues<Context>;
  idempotencyHeader?: string;
  timeoutMs?: number;
  maxResponseBytes?: number;
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
  logger?: Pick<Logger, 'warn'>;
}
export declare function openapiTools<Context = Untyped>(document: string | object, options?: OpenApiOptions<Context>): Promise<Tool<Untyped, Context>[]>;
export type {
  OpenApiOptions,
  OperationInfo,
};
