/** What a command may do, in real paths. Each platform turns it into arguments for its own program. */
export interface Confinement {
  workspace: string;
  directory: string;
  writable: boolean;
  network: boolean;
  /** Folders in the workspace that stay read-only. */
  guarded: string[];
  hidden: { path: string; isDirectory: boolean }[];
  /** Folders between the workspace and a guarded or hidden path. Renaming one would carry that path out of reach. */
  anchored: string[];
}
