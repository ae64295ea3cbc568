// What the fake model says. Shared by the server (to speak) and the workloads (to verify).

/** A prompt is a script such as "steps=3 delay=50". Counts and bytes; delay and gap in ms. */
const DEFAULTS = { steps: 0, deltas: 0, argBytes: 16, delay: 0, gap: 0 };

export const toPrompt = (script) =>
  Object.entries(script)
    .map((pair) => pair.join('='))
    .join(' ');

export function fromPrompt(prompt) {
  const script = { ...DEFAULTS };
  for (const [, key, value] of prompt.matchAll(/(\w+)=(\d+)/g)) script[key] = Number(value);
  return script;
}

/** A fresh, flat string of code-like text, with quotes and newlines that JSON must escape. */
export const filler = (bytes) =>
  Buffer.alloc(bytes, 'export const greeting = format("hello", user.name);\n').toString();

const WORDS = ['the ', 'lazy', ' dog', ' ran'];

/** The answer ends with a digest of the request, so dropped or trimmed history changes it. */
export function answerDeltas(deltas, { turns, results, resultChars }) {
  const words = Array.from({ length: deltas }, (_, i) => WORDS[i % WORDS.length]);
  return [...words, `[${turns} turns, ${results} results, ${resultChars} chars]`];
}
