import { Agent, AgentOptions, Awaitable, Extension, LlmClient, Logger, Transport } from "@reins/core";
interface LedgerOptions {
  directory: string;
  maxAgeDays?: number;
  maxFiles?: number;
}
export declare function ledgerExtension({ directory: given, maxAgeDays, maxFiles }: LedgerOptions): Extension;
declare const LEVELS: readonly ['debug', 'info', 'warn', 'error'];
type Level = (typeof LEVELS)[number];
interface FileLoggerOptions {
  path: string;
  level?: Level;
  maxBytes?: number;
}
interface FileLogger extends Logger {
  close(): void;
}
export declare function fileLogger({ path: given, level, maxBytes }: FileLoggerOptions): FileLogger;
interface LogOptions {
  requests?: boolean;
}
export declare function logExtension({ requests }?: LogOptions): Extension;
interface OtelOptions {
  tracer?: {
    startSpan(name: string): unknown;
  };
}
export declare function otelExtension({ tracer }?: OtelOptions): Extension;
interface ReplayDifference {
  kind: 'permission' | 'schema' | 'prompt' | 'tools' | 'ending';
  message: string;
  turn: number;
  seq: number;
  tool?: string;
}
type ReplaySubject = Partial<Omit<AgentOptions, 'llmClient'>> | ((parts: {
  llmClient: LlmClient;
  transport: Transport;
}) => Awaitable<Agent>);
interface ReplayCheckOptions {
  ignore?: readonly ReplayDifference['kind'][];
}
interface ReplayReport {
  ok: boolean;
  difference: ReplayDifference | undefined;
  differences: ReplayDifference[];
  turns: number;
  calls: number;
  summary: string;
}
export declare function checkReplay(file: string, subject: ReplaySubject, { ignore }?: ReplayCheckOptions): Promise<ReplayReport>;
export declare function assertReplay(file: string, subject: ReplaySubject, options?: ReplayCheckOptions): Promise<void>;
interface ReplayConfig {
  enabled?: boolean;
  maxInstances?: number;
}
interface ReplayRecorderOptions {
  root: string;
  config?: ReplayConfig | null;
  logger?: Logger;
}
interface ReplayRecorder extends Extension {
  startRecording(sessionId?: string): string | null;
  stopRecording(): void;
  configure(config: ReplayConfig | null | undefined): void;
}
export declare function createReplayRecorder({ root, config, logger }: ReplayRecorderOptions): ReplayRecorder;
export declare function replayTimeline(file: string): Promise<string>;
export type {
  FileLogger,
  FileLoggerOptions,
  LedgerOptions,
  LogOptions,
  OtelOptions,
  ReplayCheckOptions,
  ReplayConfig,
  ReplayDifference,
  ReplayRecorder,
  ReplayRecorderOptions,
  ReplayReport,
  ReplaySubject,
};
