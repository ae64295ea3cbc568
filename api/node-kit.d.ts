export declare function addressRanges(cidrs: readonly string[]): (address: string) => boolean;
export declare function writeFileAtomic(path: string, data: string | Uint8Array, { mode }?: {
  mode?: number;
}): Promise<void>;
type Environment = Readonly<Record<string, string | undefined>>;
export declare function withoutModelKeys(env: Environment, keys?: readonly string[]): Record<string, string>;
export declare function splitFrontMatter(text: string): {
  yaml: string | undefined;
  body: string;
};
export declare function parseYamlObject(text: string, source: string): Promise<Record<string, unknown>>;
export declare function pathWithin(folder: string, path: string): string | undefined;
export declare function endProcessGroup(leader: number, graceMs?: number): Promise<void>;
interface Connection {
  exec(sql: string): unknown;
  pragma(source: string, options: {
    simple: true;
  }): unknown;
  close(): unknown;
}
interface SqliteFormat {
  kind: string;
  applicationId: string;
  migrations: readonly string[];
}
export declare function openSqlite<Database extends Connection>(Driver: new (path: string, options: {
  timeout: number;
}) => Database, path: string, format: SqliteFormat): Database;
export declare function describeSqliteFault(error: unknown, path: string, kind: string): string;
export declare const STATE_GITIGNORE = "*\n!settings.json\n!mcp.json\n!skills_config.json\n!agents/\n!agents/**\n!skills/\n!skills/**\n";
export declare function ensureStateDirectory(path: string): void;
export declare function errorCode(error: unknown): string | undefined;
export declare function isMissing(error: unknown): boolean;
export declare function readTextFile(path: string): Promise<string | undefined>;
export declare function readJsonObject(path: string): Promise<Record<string, unknown> | undefined>;
export type {
  Environment,
  SqliteFormat,
};
