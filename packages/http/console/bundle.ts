import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';

const LIBRARIES = ['eventsource-parser', 'marked', 'preact'];

function licenceOf(library: string): string {
  const text = readFileSync(join(import.meta.dirname, 'node_modules', library, 'LICENSE'), 'utf8');
  return `/*! ${library}\n${text.replaceAll('*/', '* /')}*/`;
}

/** Gives the console as one script for the browser, with the licences of the libraries in it. */
export async function bundleConsole(): Promise<string> {
  const { output } = await build({
    cwd: import.meta.dirname,
    input: 'src/main.tsx',
    platform: 'browser',
    write: false,
    output: { minify: true, comments: false },
  });
  return [output[0].code, ...LIBRARIES.map(licenceOf)].join('\n');
}
