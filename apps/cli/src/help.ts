export const HELP = `Usage
  reins                          Talk with the agent in this folder
  reins -p, --message TEXT       Answer one message, and exit. Piped input is added to it
  reins run [--spec FILE]        Run a YAML or JSON spec, from FILE or stdin, or --prompt TEXT
  reins replay check FILE        Play a recording through today's instructions, tools and rules
  reins --acp                    Serve an editor over the Agent Client Protocol
  reins --demo                   Watch a scripted model at work. Needs no key
  reins --diagnostics            Show the settings, tools and rules. Calls no model
  reins --init                   Write a starter plugin. Overwrites nothing

Options
  --project DIR                  The folder to work in (default: this one)
  --plugin FILE                  A .ts or .mjs module that exports buildProject(root)
  --model NAME                   Use another model of the configured provider
  --permission-mode MODE         read-only, workspace-write (default) or full-access
  --json                         Print the run's result as one JSON object
  --plain                        Lines only: no colour, no redrawing
  --trust                        Let this folder's .env, mcp.json and mode count, for this run
  --no-env-file                  Skip .env
  --keep                         Store the whole conversation in .reins/sessions.db
  --continue                     Reopen the latest kept conversation
  -h, --help    -v, --version

Exit codes
  0 answered   1 failed   2 usage or configuration   3 a permission was needed or denied
  4 a limit was reached   5 a write's outcome is unknown   130 SIGINT   143 SIGTERM
`;

export const howToConfigure = (missing: string[]) => `Missing: ${missing.join(', ')}.
To use a real model, set one of these groups in the environment, or in a .env file in your project:

  OpenAI      OPENAI_API_KEY=sk-...
              OPENAI_BASE_URL=https://api.openai.com/v1
              OPENAI_MODEL=<model>

  Anthropic   LLM_PROVIDER=ANTHROPIC
              ANTHROPIC_API_KEY=sk-ant-...
              ANTHROPIC_BASE_URL=https://api.anthropic.com
              ANTHROPIC_MODEL=<model>
              ANTHROPIC_API_FORMAT=anthropic-messages

  Ollama      OPENAI_API_KEY=none
              OPENAI_BASE_URL=http://127.0.0.1:11434/v1
              OPENAI_MODEL=<a model that you have pulled>

  llama.cpp   OPENAI_API_KEY=none
              OPENAI_BASE_URL=http://127.0.0.1:8080/v1
              OPENAI_MODEL=local

Then start it again. --diagnostics shows what it found.`;
