/** A command that a sandbox is asked to confine. */
export interface SandboxRequest {
  /** The command, for a POSIX shell. */
  command: string;
  /** The folder where the command runs, as a real path. */
  directory: string;
  /** The agent's working directory, as a real path. */
  root: string;
  /** The user's home folder, whose `.reins` must stay read-only. */
  home?: string;
}

/** A sandbox for `run_shell_command`. It confines no other tool. */
export interface SandboxPolicy {
  /** One line that tells people and the model what commands may do. */
  readonly description: string;
  /** Gives a shell command that runs the given one in the sandbox. If it throws, the command is refused. */
  wrap(request: SandboxRequest): Promise<string>;
  /** Gives advice for the model, if the sandbox seems to have made a command fail. */
  hint?(output: string): string | undefined;
}
