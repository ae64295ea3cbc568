import { globSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { ConfigError, errorMessage, type Logger, silentLogger } from '@reins/core';
import { errorCode, parseFrontMatter, readTextFile, splitFrontMatter } from '@reins/node-kit';
import { type AgentDefinition, checkDefinition, toolNameOf } from './definitions.ts';
import { type Note, translateDisallowedTools, translateModel, translateTools, withToolLists } from './vocabulary.ts';

/** The options of `loadAgentDefinitions`. */
export interface LoadAgentDefinitionsOptions {
  /** The folder that holds `.reins/agents`. */
  root: string;
  /** The names of the host's own tools. With them, a file that names a tool which nobody has gets a warning. */
  hostTools?: readonly string[];
  /** The logger that gets the warnings. */
  logger?: Logger;
}

/**
 * Reads the sub-agents in `.reins/agents/*.md`. Other agents' names for tools are translated, and whatever has no
 * counterpart gets a warning. A file that cannot be used is named in a warning, and skipped.
 */
export async function loadAgentDefinitions({
  root,
  hostTools,
  logger = silentLogger,
}: LoadAgentDefinitionsOptions): Promise<AgentDefinition[]> {
  const directory = join(root, '.reins', 'agents');
  const names = await readdir(directory).catch((error) => {
    if (errorCode(error) !== 'ENOENT') logger.warn(`No sub-agent is loaded from ${directory}: ${errorMessage(error)}`);
    return [];
  });
  for (const folder of names.filter((name) => /^[^.]/.test(name) && holdsMarkdown(join(directory, name)))) {
    logger.warn(`The files in ${join(directory, folder)} are not loaded. Sub-agents go directly in ${directory}.`);
  }
  const definitions = new Map<string, AgentDefinition>();
  // A collection repeats one remark in a hundred files, so each is given once, with the files that it is about.
  const filesByNote = new Map<string, string[]>();
  for (const name of names.filter((candidate) => /^[^.].*\.md$/i.test(candidate)).sort()) {
    const path = join(directory, name);
    const notes = new Set<string>();
    try {
      const definition = await readDefinition(path, hostTools, (note) => notes.add(note));
      const toolName = toolNameOf(definition);
      if (definitions.has(toolName)) throw new ConfigError(`${path}: another file already defines ${toolName}.`);
      definitions.set(toolName, definition);
      for (const note of notes) filesByNote.set(note, [...(filesByNote.get(note) ?? []), name]);
    } catch (error) {
      logger.warn(`A sub-agent is skipped. ${errorMessage(error)}`);
    }
  }
  for (const [note, files] of filesByNote) logger.warn(`${note} See ${files.join(', ')} in ${directory}.`);
  return [...definitions.values()];
}

function holdsMarkdown(path: string): boolean {
  return !/\.md$/i.test(path) && globSync('*.md', { cwd: path }).length > 0;
}

async function readDefinition(
  path: string,
  hostTools: readonly string[] | undefined,
  note: Note,
): Promise<AgentDefinition> {
  const { yaml, body } = splitFrontMatter(((await readTextFile(path)) ?? '').trimStart());
  if (yaml === undefined) throw new ConfigError(`${path} must begin with front matter between two lines of "---".`);
  const keys = withToolLists(await parseFrontMatter(yaml, path));
  const { name, description, tools, disallowedTools, max_turns, maxTurns, model, temperature, ...rest } = keys;
  const ignored = Object.keys(rest);
  // Passing over a misspelt or foreign limit on tools would hand the agent all of them.
  const limit = ignored.find((key) => /tool/i.test(key));
  if (limit)
    throw new ConfigError(`${path}: "${limit}" is not known. Limit its tools with "tools" or "disallowedTools".`);
  for (const key of ignored) note(`The key "${key}" has no effect on a sub-agent.`);
  const fields = {
    name: name ?? basename(path).slice(0, -'.md'.length),
    description: typeof description === 'string' ? description.trim() : description,
    instructions: body.replaceAll('\r\n', '\n'),
    tools: translateTools(tools, hostTools, note),
    ...(disallowedTools != null && { disallowedTools: translateDisallowedTools(disallowedTools, hostTools, note) }),
    maxTurns: max_turns ?? maxTurns ?? undefined,
    model: translateModel(model, note),
    temperature: temperature ?? undefined,
  };
  return checkDefinition(fields, path, (field) => (field === 'maxTurns' ? 'max_turns' : field));
}
