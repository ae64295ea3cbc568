export interface ShellRequest {
  /** For a POSIX shell. It gets no standard input. */
  command: string;
  directory: string;
  /** The whole environment: nothing else is inherited. */
  env: Readonly<Record<string, string>>;
  timeoutMs?: number;
  signal?: AbortSignal;
  onOutput?(text: string, stream: 'stdout' | 'stderr'): void;
}

/** The two ends of a stream. When nothing was omitted, `head` holds all of it. */
export interface CapturedOutput {
  head: string;
  omittedBytes: number;
  tail: string;
}

export interface ShellResult {
  exitCode: number | null;
  signal: string | null;
  /** Set when the executor ended the command. */
  stopped?: 'timeout' | 'cancelled';
  stdout: CapturedOutput;
  stderr: CapturedOutput;
}

export interface ShellJob {
  pid: number;
  done: Promise<ShellResult>;
}

/**
 * Runs commands. A timeout or a signal ends all that the command started, and is a result, not an error.
 * A command that never started is a `ToolError`; any other error is an unknown outcome.
 */
export interface ShellExecutor {
  run(request: ShellRequest): Promise<ShellResult>;
  /** Resolves as soon as the command is running. The request's signal ends it. */
  start(request: ShellRequest): Promise<ShellJob>;
}
