export { inMemoryFileSystem } from './disk/in-memory.ts';
export { localFileSystem } from './disk/local.ts';
export {
  BUILTIN_TOOL_NAMES,
  type BuiltinToolName,
  type CapabilitiesOptions,
  capabilitiesExtension,
} from './extension.ts';
export type { DirectoryEntry, FileInfo, FileSystem, SearchHit, SearchQuery } from './ports/file-system.ts';
export type { SandboxPolicy, SandboxRequest } from './ports/sandbox-policy.ts';
export type { CapturedOutput, ShellExecutor, ShellJob, ShellRequest, ShellResult } from './ports/shell-executor.ts';
export { loadSandboxPolicy } from './sandbox/load.ts';
export { createSandboxPolicy, type SandboxOptions, type SandboxProfile } from './sandbox/policy.ts';
export { localShell } from './shell/local.ts';
