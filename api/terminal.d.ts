import { Agent, AgentOptions, Authorize, Command, Json, JsonObject, LlmClient, Transport } from "@reins/core";
export declare function inert(text: string): string;
export declare const jsonLine: (value: unknown) => string;
export declare const EXIT: {
  readonly answered: 0;
  readonly failed: 1;
  readonly usage: 2;
  readonly permission: 3;
  readonly limit: 4;
  readonly unknownWrite: 5;
};
export declare function onEndingSignal(listener: (code: number, signal: NodeJS.Signals) => void): () => void;
interface SavedSummary {
  id: string;
  summary: string;
  createdAt: number;
}
interface Checkpoints {
  save(agent: Agent): Promise<SavedSummary>;
  list(): Promise<SavedSummary[]>;
  restore(agent: Agent, id: string): Promise<SavedSummary>;
}
interface Models {
  setModel(model: string): unknown;
  providers: readonly {
    name: string;
    model: string;
  }[];
  setProvider(name: string): unknown;
}
interface OpenedAgent {
  agent: Agent;
  checkpoints?: Checkpoints;
  models?: Models;
  close?(): unknown;
}
type Confirm = (question: string) => Promise<boolean | undefined>;
interface OpenRequest {
  root: string;
  transport: Transport;
  warn(message: string): void;
  confirm?: Confirm;
}
interface Stdio {
  stdin: NodeJS.ReadableStream & {
    isTTY?: boolean;
  };
  stdout: NodeJS.WritableStream & {
    isTTY?: boolean;
  };
  stderr: NodeJS.WritableStream & {
    isTTY?: boolean;
  };
}
interface HostOptions {
  root: string;
  open(request: OpenRequest): Promise<OpenedAgent>;
  context?: Json;
  color?: boolean;
  stdio?: Stdio;
}
interface DemoOptions extends Pick<HostOptions, 'color' | 'stdio'> {
  open(request: {
    root: string;
    home: string;
    llmClient: LlmClient;
    transport: Transport;
  }): Promise<Agent>;
  json?: boolean;
}
export declare function runDemo({ open, json, color, stdio }: DemoOptions): Promise<number>;
export declare function readPipedInput(input: NodeJS.ReadStream, { firstByteMs }?: {
  firstByteMs?: number;
}): Promise<string | undefined>;
interface HeadlessOptions extends HostOptions {
  message: string;
  json?: boolean;
}
export declare function runHeadless(options: HeadlessOptions): Promise<number>;
declare const PERMISSION_MODES: readonly ['read-only', 'workspace-write', 'full-access'];
type StartingMode = (typeof PERMISSION_MODES)[number];
export declare function parsePermissionMode(value: unknown, source: string): StartingMode;
interface RunSpec {
  prompt?: string;
  instructions?: string;
  cwd?: string;
  model?: string;
  permissionMode?: StartingMode;
  rules: JsonObject[];
  maxIterations?: number;
  skills: string[];
  replay?: boolean;
}
export declare function parseRunSpec(text: string, { source, base }: {
  source: string;
  base: string;
}): Promise<RunSpec>;
export declare function readRunSpec(file: string): Promise<RunSpec>;
interface InteractiveOptions extends HostOptions {
  plain?: boolean;
}
export declare function runInteractive(options: InteractiveOptions): Promise<number>;
interface Diagnostics {
  root: string;
  trusted: boolean;
  projectFiles: readonly string[];
  missing: readonly string[];
  settings: readonly {
    name: string;
    value: string;
    source: string;
  }[];
  tools: Agent['tools'];
  commands: readonly string[];
  rules: readonly object[];
  warnings: readonly string[];
}
export declare function formatDiagnostics(facts: Diagnostics): string;
type ProjectParts = Pick<AgentOptions, 'tools' | 'authorize' | 'commands'> & {
  builtins?: boolean | readonly string[];
};
export declare function resolveFolder(path: string): Promise<string>;
export declare function localProject<Project extends ProjectParts>(project: Project, warn?: (message: string) => void): Project & {
  authorize: Authorize;
  commands: Command[];
  builtins: boolean | readonly string[];
};
export declare function writeStarter(root: string): Promise<string>;
interface TrustRequest extends Pick<OpenRequest, 'root' | 'warn' | 'confirm'> {
  home: string;
  files: readonly string[];
}
export declare function isFolderTrusted({ root, home, files, confirm, warn }: TrustRequest): Promise<boolean>;
export declare function terminalConfirm({ stdin, stderr }?: Stdio): Confirm | undefined;
export type {
  Checkpoints,
  Confirm,
  DemoOptions,
  Diagnostics,
  HeadlessOptions,
  HostOptions,
  InteractiveOptions,
  Models,
  OpenRequest,
  OpenedAgent,
  RunSpec,
  Stdio,
};
