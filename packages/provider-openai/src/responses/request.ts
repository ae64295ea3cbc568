import type { AssistantMessage, ContentPart, ToolMessage, UserMessage } from '@reins/core';
import { dataUrl, type Encoding, joinText, type RequestHead } from '@reins/provider-kit';
import type {
  ResponseCreateParamsStreaming,
  ResponseInputItem,
  ResponseOutputMessage,
  ResponseReasoningItem,
} from 'openai/resources/responses/responses';

export function fields({ model, system, tools, temperature, quirks }: RequestHead): ResponseCreateParamsStreaming {
  return {
    model,
    stream: true,
    store: false,
    include: quirks.reasoning === 'refused' ? undefined : ['reasoning.encrypted_content'],
    instructions: system || undefined,
    temperature,
    max_output_tokens: quirks.maxTokensField === 'none' ? undefined : quirks.maxTokens,
    // Strict mode is the default here, and would make every optional argument a required one.
    tools: tools.length > 0 ? tools.map((tool) => ({ type: 'function', ...tool, strict: false })) : undefined,
  };
}

export function userItems(
  messages: readonly (ToolMessage | UserMessage)[],
  { wireId, reminder }: Encoding,
): ResponseInputItem[] {
  const items = messages.map((message): ResponseInputItem => {
    if (message.role === 'user') return userMessage(message.content);
    const { callId, content } = message;
    const output = content.every((part) => part.type === 'text') ? joinText(content) : content.map(inputPart);
    return { type: 'function_call_output', call_id: wireId(callId), output };
  });
  if (reminder) items.push(userMessage([{ type: 'text', text: reminder }]));
  return items;
}

/** An item's id refers to the reasoning before it, so the two are sent together or not at all. */
export function assistantItems({ content }: AssistantMessage, { wireId, quirks }: Encoding): ResponseInputItem[] {
  const items: ResponseInputItem[] = [];
  let reasoned = false;
  for (const part of content) {
    const data = part.providerData ?? {};
    if (part.type === 'reasoning') {
      reasoned = Boolean(data.encrypted_content) && quirks.reasoning !== 'refused';
      if (reasoned) items.push({ type: 'reasoning', ...data } as ResponseReasoningItem);
      continue;
    }
    const id = reasoned && typeof data.id === 'string' ? data.id : undefined;
    if (part.type === 'tool_call') {
      const args = JSON.stringify(part.arguments);
      items.push({ type: 'function_call', id, call_id: wireId(part.id), name: part.name, arguments: args });
    } else if (id || /\S/.test(part.text)) {
      const text = [{ type: 'output_text', text: part.text, annotations: [] }];
      const message = { type: 'message', id, role: 'assistant', status: 'completed', phase: data.phase, content: text };
      items.push(message as ResponseOutputMessage);
    }
  }
  return items;
}

function userMessage(content: readonly ContentPart[]): ResponseInputItem {
  return { type: 'message', role: 'user', content: content.map(inputPart) };
}

function inputPart(part: ContentPart) {
  return part.type === 'text'
    ? ({ type: 'input_text', text: part.text } as const)
    : ({ type: 'input_image', image_url: dataUrl(part), detail: 'auto' } as const);
}
