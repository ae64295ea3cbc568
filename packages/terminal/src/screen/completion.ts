import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { CombinedAutocompleteProvider, fuzzyFilter, type SlashCommand } from '@earendil-works/pi-tui';
import { inert } from '../display/inert.ts';

const MOST_FILES = 20_000;
const MOST_OFFERED = 20;
const LISTING_LIFE_MS = 5000;
const SKIPPED_FOLDERS = new Set(['node_modules', '__pycache__']);

/** Folder by folder from the top, so that a project that is too large to list loses only its deepest files. */
async function listFiles(root: string): Promise<string[]> {
  const [folders, files]: [string[], string[]] = [[''], []];
  for (const folder of folders) {
    for (const entry of await readdir(join(root, folder), { withFileTypes: true }).catch(() => [])) {
      const { name } = entry;
      if (!entry.isDirectory()) files.push(folder + name);
      else if (!name.startsWith('.') && !SKIPPED_FOLDERS.has(name)) folders.push(`${folder}${name}/`);
    }
    if (files.length + folders.length >= MOST_FILES) break;
  }
  return files.filter((file) => inert(file) === file && !/["\t\n]/.test(file));
}

/** Completes commands and paths as pi-tui does, and `@` with the project's files, for which pi-tui needs `fd`. */
export class Completion extends CombinedAutocompleteProvider {
  readonly #root: string;
  #listing: { at: number; files: Promise<string[]> } | undefined;

  constructor(commands: SlashCommand[], root: string) {
    super(commands, root);
    this.#root = root;
  }

  override async getSuggestions(...request: Parameters<CombinedAutocompleteProvider['getSuggestions']>) {
    const [lines, row, column] = request;
    const [prefix, query = ''] = /(?<!\S)@"?([^\s"]*)$/.exec(lines[row]?.slice(0, column) ?? '') ?? [];
    if (!prefix) return super.getSuggestions(...request);
    const files = await this.#files();
    // A menu would take the Enter that is meant to send the message.
    if (files.includes(query)) return null;
    const items = fuzzyFilter(files, query, (file) => file)
      .slice(0, MOST_OFFERED)
      .map((file) => ({ value: /^[\w./-]*\w$/.test(file) ? `@${file}` : `@"${file}"`, label: file }));
    return items.length ? { items, prefix } : null;
  }

  #files(): Promise<string[]> {
    const now = performance.now();
    if (!this.#listing || now - this.#listing.at > LISTING_LIFE_MS)
      this.#listing = { at: now, files: listFiles(this.#root) };
    return this.#listing.files;
  }
}
