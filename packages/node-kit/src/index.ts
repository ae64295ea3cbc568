export { addressRanges } from './address-ranges.ts';
export { writeFileAtomic } from './atomic-write.ts';
export { type Environment, withoutModelKeys } from './child-environment.ts';
export { parseYamlObject, splitFrontMatter } from './front-matter.ts';
export { pathWithin } from './paths.ts';
export { endProcessGroup } from './process-group.ts';
export { describeSqliteFault, openSqlite, type SqliteFormat } from './sqlite.ts';
export { ensureStateDirectory, STATE_GITIGNORE } from './state-directory.ts';
export { errorCode, isMissing, readJsonObject, readTextFile } from './text-file.ts';
