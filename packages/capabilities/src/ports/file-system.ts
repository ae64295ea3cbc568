export interface FileInfo {
  kind: 'file' | 'directory' | 'other';
  size: number;
  /** Milliseconds since the epoch. */
  modifiedAt: number;
}

export interface DirectoryEntry {
  name: string;
  kind: FileInfo['kind'] | 'symlink';
}

export interface SearchQuery {
  /** A folder, or one file. */
  path: string;
  pattern: string;
  regex: boolean;
  caseSensitive: boolean;
  /** Names of folders that are not entered. */
  skip: readonly string[];
  /** Which of these files may be reported. No line of any other is. */
  select(paths: string[]): Promise<string[]>;
  limit: number;
  signal: AbortSignal;
}

export interface SearchHit {
  path: string;
  /** Counted from 1. */
  line: number;
  text: string;
}

/**
 * The disk behind the file tools. Paths are absolute, and symlinks in them are followed. A failure that changed
 * nothing is an error with a POSIX `code`, such as `ENOENT`; any other from `write` is an unknown outcome.
 */
export interface FileSystem {
  /** A range is in bytes, and comes back short at the end of the file. */
  read(path: string, range?: { offset: number; length: number }): Promise<Uint8Array>;
  /**
   * Creates missing folders. Replacing a file is atomic and keeps its mode; a read-only one is refused.
   * With `private`, what is created is for its owner alone.
   */
  write(path: string, data: string | Uint8Array, options?: { private?: boolean }): Promise<void>;
  /** Removes a file, if it is there. */
  remove(path: string): Promise<void>;
  list(path: string): Promise<DirectoryEntry[]>;
  /** `undefined` when nothing is there. */
  stat(path: string): Promise<FileInfo | undefined>;
  /** Where the path leads, even if nothing is there yet or a link on the way dangles. */
  realPath(path: string): Promise<string>;
  /** A quicker way than listing and reading. It follows no symlink and skips binary files. */
  search?(query: SearchQuery): Promise<SearchHit[]>;
}
