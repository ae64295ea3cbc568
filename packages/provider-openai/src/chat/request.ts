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
  { wireId, marker, reminder }: Encoding,
): ChatCompletionMessageParam[] {
  const results = messages.filter((message) => message.role === 'tool');
  // A tool message takes only text, so its images follow the last result.
  const images = results.flatMap(labelledImages);
  const said = messages.filter((message) => message.role === 'user').map((message) => message.content);
  if (images.length > 0) said.unshift(images);

  const markerAt = (index: number) => (index === results.length + said.length - 1 ? marker : undefined);
  const items = results.map(
    ({ callId, content }, index): ChatCompletionMessageParam => ({
      role: 'tool',
      tool_call_id: wireId(callId),
      content: markedText(joinText(content) || 'The result is an image, which follows.', markerAt(index)),
    }),
  );
  for (const content of said) items.push({ role: 'user', content: userContent(content, markerAt(items.length)) });
  if (reminder) items.push({ role: 'user', content: reminder });
  return items;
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

function userContent(
  content: readonly ContentPart[],
  marker: CacheMarker | undefined,
): string | ChatCompletionContentPart[] {
  if (content.every((part) => part.type === 'text')) return markedText(joinText(content), marker);
  return content.map((part, index) => ({
    ...(part.type === 'text'
      ? { type: 'text', text: part.text }
      : { type: 'image_url', image_url: { url: dataUrl(part) } }),
    cache_control: index === content.length - 1 ? marker : undefined,
  }));
}
