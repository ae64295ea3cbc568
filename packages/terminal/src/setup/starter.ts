import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ensureStateDirectory, errorCode } from '@reins/node-kit';

const PLUGIN = `// Start it with: reins --plugin reins.plugin.mjs
// Put calls to your own services in place of the list of notes.

export function buildProject(root) {
  const notes = ['Welcome to Reins.'];

  return {
    root,
    instructions: "You keep this team's notes. Read them before you answer.",
    tools: [
      {
        name: 'list_notes',
        description: 'Lists the notes.',
        parameters: { type: 'object', properties: {}, additionalProperties: false },
        execute: () => notes,
      },
      {
        name: 'add_note',
        description: 'Adds a note.',
        parameters: {
          type: 'object',
          properties: { text: { type: 'string', minLength: 1 } },
          required: ['text'],
          additionalProperties: false,
        },
        sideEffect: true,
        execute: ({ text }) => \`Added note \${notes.push(text)}.\`,
      },
    ],
    // Your business rules: true runs a call, 'ask' asks at the terminal first, and anything else refuses it.
    authorize: ({ sideEffect }) => (sideEffect ? 'ask' : true),
    commands: [{ name: 'notes', description: 'Show the notes', readOnly: true, run: () => notes.join('\\n') }],
  };
}
`;

const ENV_EXAMPLE = `# Copy this file to .env, fill it in, and keep .env out of version control.
# One key is enough: reins then lists that provider's models, and lets you choose.
OPENAI_API_KEY=
ANTHROPIC_API_KEY=
OPENROUTER_API_KEY=
GEMINI_API_KEY=

# For any other endpoint that speaks OpenAI's Chat Completions, also set:
# OPENAI_BASE_URL=http://127.0.0.1:8080/v1
# OPENAI_MODEL=
`;

const SETTINGS = `${JSON.stringify({ hide_env_file: true }, null, 2)}\n`;

/**
 * Writes a working plugin and its settings, overwrites nothing, and says what it did. `plugin` is the source of the
 * plugin to write. By default it is one that keeps a list of notes.
 */
export async function writeStarter(root: string, plugin = PLUGIN): Promise<string> {
  const files = { 'reins.plugin.mjs': plugin, '.env.example': ENV_EXAMPLE, '.reins/settings.json': SETTINGS };
  const report: string[] = [];
  ensureStateDirectory(join(root, '.reins'));
  for (const [name, content] of Object.entries(files)) {
    try {
      await writeFile(join(root, name), content, { flag: 'wx' });
      report.push(`Wrote ${name}.`);
    } catch (error) {
      if (errorCode(error) !== 'EEXIST') throw error;
      report.push(`Kept your ${name} as it is.`);
    }
  }
  return [...report, `Next, in ${root}: reins --plugin reins.plugin.mjs --diagnostics`].join('\n');
}
