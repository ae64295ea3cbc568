import type { AssistantMessage, ContentPart, ToolCallPart, ToolMessage, UserMessage } from '@reins/core';
import { type CacheMarker, dataUrl, type Encoding, joinText, type RequestHead } from '@reins/provider-kit';
import type {
  ChatCompletionAssistantMessageParam,
  ChatCompletionContentPart,
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageFunctionToolCall,
  ChatCompletionMessageParam,
} from 'openai/resources/chat/completions';

/** The value that Gemini documents for calls that it did not make. */
const STAND_IN_SIGNATURE = { extra_content: { google: { thought_signature: 'skip_thought_signature_validator' } } };
/** Stands between a tool result and a user message, for servers that allow nothing else there. */
const BRIDGE: ChatCompletionMessageParam = { role: 'assistant', content: 'Noted.' };

export function fields(head: RequestHead): Omit<ChatCompletionCreateParamsStreaming, 'messages'> {
  const { model, temperature, tools, toolMarker, quirks, extraBody } = head;
  // OpenAI refuses a request that holds both names.
  const limited =
    quirks.maxTokensField !== 'none' && !('max_tokens' in extraBody || 'max_completion_tokens' in extraBody);
  return {
    model,
    stream: true,
    stream_options: quirks.streamOptions ? { include_usage: true } : undefined,
    temperature,
    ...(limited && { [quirks.maxTokensField]: quirks.maxTokens }),
    ...(tools.length > 0 && {
      tools: tools.map((tool, index) => ({
        type: 'function',
        function: tool,
        cache_control: index === tools.length - 1 ? toolMarker : undefined,
      })),
    }),
  };
}

export function preamble({ system, systemMarker }: RequestHead): ChatCompletionMessageParam[] {
  return system ? [{ role: 'system', content: markedText(system, systemMarker) }] : [];
}

export function userItems(
  messages: readonly (ToolMessage | UserMessage)[],
  { wireId, marker, reminder, quirks }: Encoding,
): ChatCompletionMessageParam[] {
  const results = messages.filter((message) => message.role === 'tool');
  // A tool message takes only text, so its images follow the last result.
  const images = results.flatMap(labelledImages);
  const said = messages.filter((message) => message.role === 'user').map((message) => message.content);
  if (images.length > 0) said.unshift(images);

  const markerAt = (index: number) => (index === results.length + said.length - 1 ? marker : undefined);
  const answers = results.map(
    ({ callId, content }, index): ChatCompletionMessageParam => ({
      role: 'tool',
      tool_call_id: wireId(callId),
      content: markedText(joinText(content) || 'The result is an image, which follows.', markerAt(index)),
    }),
  );
  const reminders: ContentPart[][] = reminder ? [[{ type: 'text', text: reminder }]] : [];
  const rest = [...said, ...reminders];
  if (rest.length === 0) return answers;
  if (!quirks.alternatingRoles) {
    return answers.concat(rest.map((content, index) => userMessage(content, markerAt(results.length + index))));
  }
  return answers.concat(answers.length > 0 ? [BRIDGE] : [], userMessage(rest.flat(), undefined));
}

export function assistantItems({ content }: AssistantMessage, encoding: Encoding): ChatCompletionMessageParam[] {
  const { reasoning } = encoding.quirks;
  const text = joinText(content.filter((part) => part.type === 'text'));
  const calls = content.filter((part) => part.type === 'tool_call');
  const item: ChatCompletionAssistantMessageParam & Record<string, unknown> = {
    role: 'assistant',
    content: /\S/.test(text) ? markedText(text, encoding.marker) : null,
  };
  for (const part of content) {
    if (part.type !== 'reasoning' || reasoning === 'refused') continue;
    const { field, ...opaque } = part.providerData ?? {};
    if (typeof field === 'string') item[field] = part.text;
    Object.assign(item, opaque);
  }
  if (reasoning === 'required') item.reasoning_content ??= ' ';
  if (calls.length > 0) item.tool_calls = calls.map((call, index) => toolCall(call, index, encoding));
  return [item];
}

function toolCall(
  call: ToolCallPart,
  index: number,
  { wireId, quirks }: Encoding,
): ChatCompletionMessageFunctionToolCall {
  return {
    ...(quirks.callSignatures && index === 0 && STAND_IN_SIGNATURE),
    ...call.providerData,
    id: wireId(call.id),
    type: 'function',
    function: { name: call.name, arguments: JSON.stringify(call.arguments) },
  };
}

function labelledImages({ name, content }: ToolMessage): ContentPart[] {
  const images = content.filter((part) => part.type === 'image');
  return images.length > 0 ? [{ type: 'text', text: `From the result of ${name}:` }, ...images] : [];
}

/** Plain strings wherever they will do, since some servers take nothing else. */
function markedText(text: string, marker: CacheMarker | undefined) {
  return marker ? [{ type: 'text' as const, text, cache_control: marker }] : text;
}

function userMessage(parts: readonly ContentPart[], marker: CacheMarker | undefined): ChatCompletionMessageParam {
  if (parts.every((part) => part.type === 'text'))
    return { role: 'user', content: markedText(joinText(parts), marker) };
  const content = parts.map((part, index) => ({
    ...contentPart(part),
    cache_control: index === parts.length - 1 ? marker : undefined,
  }));
  return { role: 'user', content };
}

function contentPart(part: ContentPart): ChatCompletionContentPart {
  return part.type === 'text'
    ? { type: 'text', text: part.text }
    : { type: 'image_url', image_url: { url: dataUrl(part) } };
}
