export { writeFileAtomic } from './atomic-write.ts';
export { type Environment, withoutModelKeys } from './child-environment.ts';
export { parseYamlObject, splitFrontMatter } from './front-matter.ts';
export { endProcessGroup } from './process-group.ts';
export { describeSqliteFault, openSqlite, type SqliteFormat } from './sqlite.ts';
export { ensureStateDirectory, STATE_GITIGNORE } from './state-directory.ts';
export { errorCode, readJsonObject, readTextFile } from './text-file.ts';
