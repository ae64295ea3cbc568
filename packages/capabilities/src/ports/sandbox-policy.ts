export interface SandboxRequest {
  command: string;
  /** Where the command runs, as a real path. */
  directory: string;
  /** The agent's working directory, as a real path. */
  root: string;
  home?: string;
}

/** Confines `run_shell_command`, and no other tool. */
export interface SandboxPolicy {
  /** One line for people and the model: what commands may do. */
  readonly description: string;
  /** A shell command that runs the given one, confined. A throw refuses it. */
  wrap(request: SandboxRequest): Promise<string>;
  /** Advice for the model, if the output of a failed command looks like the sandbox's doing. */
  hint?(output: string): string | undefined;
}
