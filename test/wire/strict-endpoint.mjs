// A loopback endpoint that behaves as the vendors say their current models do. It speaks all three protocols, thinks
// before every reply, binds that thinking to all that came before it, and keeps a prompt cache.
import { hash } from 'node:crypto';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { ANTHROPIC, CHAT, FORMATS, listen, RESPONSES, refusal, wires } from './endpoint.mjs';
import { anthropic, chat, responses } from './frames.mjs';
import { ANTHROPIC_MODELS, gptVersion, OPENAI_MODELS } from './model-lists.mjs';
import { checkRequest } from './rules.mjs';

const MARKERS = ['cache_control', 'prompt_cache_breakpoint'];
const withoutMarkers = (value) => JSON.stringify(value, (key, child) => (MARKERS.includes(key) ? undefined : child));
const asBlocks = (content, type = 'text') =>
  typeof content === 'string' ? [{ type, text: content }] : (content ?? []);
const isThinking = (unit) => unit.type === 'thinking' || unit.type === 'reasoning';
const startsWith = (list, start) => start.every((item, index) => item === list[index]);
const count = (value, word) => JSON.stringify(value).split(`"${word}":`).length - 1;

/** A prompt as the model reads it: the tools, the system prompt, and then each block or item. */
const UNITS = {
  [ANTHROPIC]: ({ tools, system, messages }) => [
    { tools },
    { system: asBlocks(system) },
    ...messages.flatMap(({ role, content }) => asBlocks(content).map((block) => ({ role, ...block }))),
  ],
  [CHAT]: ({ tools, messages }) => [
    { tools },
    ...messages.map((message) => ({ ...message, content: asBlocks(message.content) })),
  ],
  [RESPONSES]: ({ tools, instructions, input }) => [
    { tools },
    { instructions },
    ...input.map((item) => (item.output ? { ...item, output: asBlocks(item.output, 'input_text') } : item)),
  ],
};

const prefixHash = (units) => hash('sha256', withoutMarkers(units.filter((unit) => !isThinking(unit))));

/** Thinking may be dropped from the front. No other change may come before a block that is sent back. */
function unboundThinking(units, issued) {
  let previous;
  for (const [index, unit] of units.entries()) {
    if (unit.type !== 'thinking') continue;
    const made = issued.get(unit.signature);
    if (made?.prefix !== prefixHash(units.slice(0, index)) || (previous && made.previous !== previous)) {
      return 'Invalid `signature` in `thinking` block. The block is bound to a different conversation.';
    }
    previous = unit.signature;
  }
}

function openObjectIn(schema) {
  if (typeof schema !== 'object' || schema === null) return false;
  return (
    (schema.type === 'object' && schema.additionalProperties !== false) || Object.values(schema).some(openObjectIn)
  );
}

function anthropicRefusal(body) {
  if (body.model.startsWith('claude-') && !ANTHROPIC_MODELS.includes(body.model))
    return `model not found: ${body.model}`;
  if ('temperature' in body) return '`temperature` is deprecated for this model.';
  if (body.thinking?.type === 'enabled') return '"thinking.type.enabled" is not supported for this model.';
  if (body.messages.at(-1).role !== 'user') return 'This model does not support assistant message prefill.';
  if (count(body, 'cache_control') > 4) return 'A maximum of 4 blocks with cache_control may be provided.';
  if (openObjectIn(body.output_config?.format))
    return "output_config.format.schema: 'additionalProperties' must be false";
}

function openaiRefusal(body, format) {
  const { model, tools = [] } = body;
  const output = body.text?.format ?? body.response_format?.json_schema;
  if (model.startsWith('gpt-') && !OPENAI_MODELS.includes(model)) return `The model \`${model}\` does not exist.`;
  if (output?.strict && openObjectIn(output.schema)) return "Invalid schema: 'additionalProperties' must be false.";
  if (count(body, 'cache_control') > 0) return "Unknown parameter: 'cache_control'.";
  if (format === CHAT && tools.length > 128) {
    return `Invalid 'tools': array too long. Expected an array with maximum length 128, but got an array with length ${tools.length} instead.`;
  }
  if (gptVersion(model) < 5.6) {
    return count(body, 'prompt_cache_breakpoint') > 0 && 'prompt_cache_breakpoint is not supported on this model';
  }
  if ('temperature' in body) return "Unsupported parameter: 'temperature' is not supported with this model.";
  if (format === RESPONSES) return 'reasoning_effort' in body && "Unsupported parameter: 'reasoning_effort'.";
  if ('max_tokens' in body) return "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.";
  if (tools.length > 0 && body.reasoning_effort !== 'none') {
    return `Function tools with reasoning_effort are not supported for ${model} in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.`;
  }
}

function brokenRule(format, body, issued) {
  try {
    checkRequest(format, body);
  } catch (error) {
    return error.message;
  }
  if (format !== ANTHROPIC) return openaiRefusal(body, format);
  return anthropicRefusal(body) ?? unboundThinking(UNITS[format](body), issued);
}

const REPLIES = {
  [ANTHROPIC]: ({ text, calls }, id) =>
    anthropic.message(
      [
        anthropic.block(0, { type: 'thinking', thinking: '' }, { type: 'signature_delta', signature: `sig_${id}` }),
        ...(text ? [anthropic.say(1, text)] : []),
        ...calls.map(({ name, json }, n) => anthropic.use(n + 2, `toolu_${id}_${n}`, name, json)),
      ],
      calls.length > 0 ? 'tool_use' : 'end_turn',
    ),
  [CHAT]: ({ text, calls }, id) =>
    chat.calls(
      [
        chat.delta({ content: text }),
        ...calls.map(({ name, json }, n) => chat.fragment(chat.call(n, `call_${id}_${n}`, name, json))),
      ],
      calls.length > 0 ? 'tool_calls' : 'stop',
    ),
  [RESPONSES]: ({ text, calls }, id) =>
    responses.items([
      responses.reasoning(`rs_${id}`, `sig_${id}`),
      ...(text ? [responses.say(text)] : []),
      ...calls.map(({ name, json }, n) => responses.call(`${id}_${n}`, name, json)),
    ]),
};

/**
 * Plays `script`, and then answers "done". A step is a text, or `{ text?, calls?: [{ name, arguments }] }`. The script
 * is a list of steps, or a function from `(body, format)` to one. Names that begin with `gpt-` or `claude-` must be in
 * the SDKs' lists.
 *
 * `refusals` holds the message of each 400. `requests` holds each accepted request:
 * - `format` and `body`;
 * - `grew`: whether it begins with the whole of the accepted request before it;
 * - `cached`: whether it begins with a prefix that the request before it wrote to the cache, past the system prompt;
 * - `thinking`: how many thinking blocks or reasoning items it sent back.
 */
export async function strictEndpoint(script = []) {
  const stage = { script: Array.isArray(script) ? [...script] : script, requests: [], refusals: [] };
  const issued = new Map();
  let before = { prompt: [], cacheEntries: [] };

  function accept(format, body) {
    const units = UNITS[format](body);
    const prompt = units.map(withoutMarkers);
    const marked = units.flatMap((unit, index) =>
      index > 0 && JSON.stringify(unit) !== prompt[index] ? index + 1 : [],
    );
    // OpenAI writes the whole input unasked, and Anthropic only what is marked.
    const ends = format === ANTHROPIC ? marked.filter((end) => end > 2) : [...marked.slice(-1), prompt.length];
    stage.requests.push({
      format,
      body,
      grew: startsWith(prompt, before.prompt),
      cached: before.cacheEntries.some((entry) => startsWith(prompt, entry)),
      thinking: units.filter(isThinking).length,
    });
    before = { prompt, cacheEntries: ends.map((end) => prompt.slice(0, end)) };
    const id = issued.size;
    issued.set(`sig_${id}`, { prefix: prefixHash(units), previous: units.findLast(isThinking)?.signature });
    return id;
  }

  const server = createServer(async (request, response) => {
    const body = await json(request).catch(() => undefined);
    const format = FORMATS.find((name) => wires[name].path === request.url.split('?')[0]);
    const problem = body && format ? brokenRule(format, body, issued) : `Nothing can be posted to ${request.url}.`;
    if (problem) {
      stage.refusals.push(problem);
      return refusal(problem)(response);
    }
    const id = accept(format, body);
    const step = (Array.isArray(stage.script) ? stage.script.shift() : stage.script(body, format)) ?? 'done';
    const { text = '', calls = [] } = typeof step === 'string' ? { text: step } : step;
    const written = calls.map((call) => ({ name: call.name, json: JSON.stringify(call.arguments ?? {}) }));
    return REPLIES[format]({ text, calls: written }, id)(response);
  });
  return Object.assign(stage, { origin: `http://127.0.0.1:${await listen(server)}` });
}
