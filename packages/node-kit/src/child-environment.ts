/** Environment variables by name, such as `process.env`. */
export type Environment = Readonly<Record<string, string | undefined>>;

const MODEL_VENDORS =
  'OPENAI|AZURE_OPENAI|ANTHROPIC|GEMINI|GOOGLE|DEEPSEEK|MISTRAL|GROQ|XAI|OPENROUTER|MOONSHOT|TOGETHER|FIREWORKS|DASHSCOPE|OLLAMA|LLM';
const MODEL_KEY_NAME = new RegExp(`^(?:(?:${MODEL_VENDORS})_(?:API_KEY|AUTH_TOKEN|ADMIN_KEY)|LLM_EXTRA_BODY)$`, 'i');
// A placeholder such as "none" would match unrelated values.
const SHORTEST_EMBEDDED_KEY = 8;

/** The environment for a child process: no model key, by its name or, under any other name, by its value. */
export function withoutModelKeys(env: Environment, keys: readonly string[] = []): Record<string, string> {
  const chosenKeyName = `${env.LLM_PROVIDER}_API_KEY`.toUpperCase();
  const isKeyName = (name: string) => MODEL_KEY_NAME.test(name) || name === chosenKeyName;
  const variables = Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined);
  const secrets = [...keys, ...variables.filter(([name]) => isKeyName(name)).map(([, value]) => value)].filter(Boolean);
  const holdsKey = (value: string) =>
    secrets.some((secret) => (secret.length < SHORTEST_EMBEDDED_KEY ? value === secret : value.includes(secret)));
  return Object.fromEntries(variables.filter(([name, value]) => !isKeyName(name) && !holdsKey(value)));
}
