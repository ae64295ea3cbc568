/** A command to run, and the conditions that it runs under. */
export interface ShellRequest {
  /** The command, for a POSIX shell. It gets no standard input. */
  command: string;
  /** The folder where it starts. */
  directory: string;
  /** Its whole environment. Nothing else is inherited. */
  env: Readonly<Record<string, string>>;
  /** The milliseconds after which it is ended. By default there is no limit. */
  timeoutMs?: number;
  /** The signal that ends it. */
  signal?: AbortSignal;
  /** Takes each piece of output as it arrives. */
  onOutput?(text: string, stream: 'stdout' | 'stderr'): void;
}

/** The two ends of a stream. When nothing was omitted, `head` holds all of it. */
export interface CapturedOutput {
  /** The start of the stream. */
  head: string;
  /** The number of bytes that were dropped between `head` and `tail`. */
  omittedBytes: number;
  /** The end of the stream, if bytes were dropped. */
  tail: string;
}

/** How a command ended, and what it printed. */
export interface ShellResult {
  /** The exit code, or `null` if a signal ended the command. */
  exitCode: number | null;
  /** The name of the signal that ended the command, or `null`. */
  signal: string | null;
  /** Why the executor ended the command, if it did. */
  stopped?: 'timeout' | 'cancelled';
  /** The standard output. */
  stdout: CapturedOutput;
  /** The standard error. */
  stderr: CapturedOutput;
}

/** A command that is running. */
export interface ShellJob {
  /** The id of its process. */
  pid: number;
  /** The result, which resolves when the command ends. */
  done: Promise<ShellResult>;
}

/**
 * The port that runs commands. A timeout or a signal ends all that the command started, and gives a result, not an
 * error. Throw `ToolError` for a command that never started. Any other error makes the outcome unknown.
 */
export interface ShellExecutor {
  /** Runs a command, and resolves when it has ended. */
  run(request: ShellRequest): Promise<ShellResult>;
  /** Starts a command, and resolves as soon as it is running. The request's signal ends it. */
  start(request: ShellRequest): Promise<ShellJob>;
}
