export { type FileSystemFixture, fileSystemContract } from './testing/file-system-contract.ts';
export { type ShellFixture, shellExecutorContract } from './testing/shell-executor-contract.ts';
