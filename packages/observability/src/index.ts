export { type LedgerOptions, ledgerExtension } from './ledger.ts';
export { type FileLogger, type FileLoggerOptions, fileLogger, type LogOptions, logExtension } from './log.ts';
export { type OtelOptions, otelExtension } from './otel.ts';
export {
  assertReplay,
  checkReplay,
  type ReplayCheckOptions,
  type ReplayReport,
  type ReplaySubject,
} from './replay/check.ts';
export type { ReplayDifference } from './replay/compare.ts';
export {
  createReplayRecorder,
  type ReplayConfig,
  type ReplayRecorder,
  type ReplayRecorderOptions,
} from './replay/recorder.ts';
export { replayTimeline } from './replay/timeline.ts';
