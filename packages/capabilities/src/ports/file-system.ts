/** What a file system knows about one path. */
export interface FileInfo {
  /** What is at the path. `other` is a pipe, a socket or a device. */
  kind: 'file' | 'directory' | 'other';
  /** The size in bytes. */
  size: number;
  /** The time of the last change, in epoch milliseconds. */
  modifiedAt: number;
}

/** One entry of a folder. */
export interface DirectoryEntry {
  /** The entry's name, without its folder. */
  name: string;
  /** What the entry is. A symlink is not followed. */
  kind: FileInfo['kind'] | 'symlink';
}

/** A search for lines of text. */
export interface SearchQuery {
  /** The folder to search, or one file. */
  path: string;
  /** The text or regular expression to find in a line. */
  pattern: string;
  /** Whether the pattern is a regular expression. */
  regex: boolean;
  /** Whether capital and small letters differ. */
  caseSensitive: boolean;
  /** The names of folders that must not be entered. */
  skip: readonly string[];
  /** Picks the files that may be reported. No line of any other file may be returned. */
  select(paths: string[]): Promise<string[]>;
  /** The most hits to return. */
  limit: number;
  /** The signal that aborts when the search is no longer wanted. */
  signal: AbortSignal;
}

/** One line that matches a search. */
export interface SearchHit {
  /** The absolute path of the file. */
  path: string;
  /** The line's number, from 1. */
  line: number;
  /** The line, without its line end. */
  text: string;
}

/**
 * The disk behind the file tools. Paths are absolute, and symlinks in them are followed. A failure that changed
 * nothing is an error with a POSIX `code`, such as `ENOENT`; any other from `write` is an unknown outcome.
 */
export interface FileSystem {
  /** Reads a file, or a range of its bytes. A range comes back short at the end of the file. */
  read(
    path: string,
    range?: {
      /** The first byte, from 0. */
      offset: number;
      /** The number of bytes. */
      length: number;
    },
  ): Promise<Uint8Array>;
  /**
   * Writes a file, and creates missing folders. Replacing a file is atomic and keeps its mode, and a read-only file is
   * refused. With `private`, only the owner can read what is created.
   */
  write(
    path: string,
    data: string | Uint8Array,
    options?: {
      /** Whether only the owner may read the files and folders that are created. */
      private?: boolean;
    },
  ): Promise<void>;
  /** Removes a file, if it is there. */
  remove(path: string): Promise<void>;
  /** Lists the entries of a folder. */
  list(path: string): Promise<DirectoryEntry[]>;
  /** Describes a path, or gives `undefined` when nothing is there. */
  stat(path: string): Promise<FileInfo | undefined>;
  /** Says where a path leads, even if nothing is there yet or a link on the way dangles. */
  realPath(path: string): Promise<string>;
  /** Searches more quickly than listing and reading would. It follows no symlink and skips binary files. */
  search?(query: SearchQuery): Promise<SearchHit[]>;
}
