// A client for Gemini's own streaming API. The protocol only translates; the kit does everything else.
import type { ContentPart, FinishReason, LlmClient, LlmRequest, ReplyPart, ReportedUsage } from '@reins/core';
import {
  type ClientOptions,
  createWireClient,
  exactJson,
  joinText,
  type Protocol,
  type ReplyReader,
} from '@reins/provider-kit';

interface Part {
  text?: string;
  functionCall?: { name: string; args?: object };
  thoughtSignature?: string;
}

interface Chunk {
  candidates?: { content?: { parts?: Part[] }; finishReason?: string }[];
  usageMetadata?: { promptTokenCount: number; totalTokenCount: number };
}

const FINISHES: Record<string, FinishReason> = {
  STOP: 'stop',
  FUNCTION_CALL: 'stop',
  MAX_TOKENS: 'length',
  SAFETY: 'content_filter',
};

function userPart(part: ContentPart) {
  return part.type === 'text' ? { text: part.text } : { inlineData: { mimeType: part.mediaType, data: part.data } };
}

function reader({ onText }: Pick<LlmRequest, 'onText'>): ReplyReader {
  const calls: ReplyPart[] = [];
  let text = '';
  let finish: FinishReason | undefined;
  let usage: ReportedUsage | undefined;
  return {
    read({ candidates: [candidate] = [], usageMetadata: counts }: Chunk) {
      for (const { text: delta, functionCall: call, thoughtSignature } of candidate?.content?.parts ?? []) {
        const providerData = thoughtSignature ? { thoughtSignature } : undefined;
        if (call)
          calls.push({ type: 'tool_call', name: call.name, arguments: exactJson(call.args ?? {}), providerData });
        if (!delta) continue;
        text += delta;
        onText(delta);
      }
      if (counts)
        usage = {
          inputTokens: counts.promptTokenCount,
          outputTokens: counts.totalTokenCount - counts.promptTokenCount,
        };
      if (candidate?.finishReason) finish = FINISHES[candidate.finishReason] ?? 'unknown';
      return false;
    },
    get finished() {
      return finish !== undefined;
    },
    reply: () => ({ content: text ? [{ type: 'text', text }, ...calls] : calls, finish: finish ?? 'stop', usage }),
  };
}

const protocol: Protocol = {
  provider: 'gemini',
  format: 'gemini-generate-content',
  path: (base, model) => `${base}/models/${encodeURIComponent(model)}:streamGenerateContent?alt=sse`,
  authenticate: (apiKey) => ({ 'x-goog-api-key': apiKey }),
  historyField: 'contents',
  fields({ system, tools, temperature, quirks }) {
    const functionDeclarations = tools.map(({ parameters, ...tool }) => ({
      ...tool,
      parametersJsonSchema: parameters,
    }));
    return {
      systemInstruction: system ? { parts: [{ text: system }] } : undefined,
      tools: tools.length > 0 ? [{ functionDeclarations }] : undefined,
      generationConfig: { temperature, maxOutputTokens: quirks.maxTokens },
    };
  },
  userItems(messages, { reminder }) {
    const parts = messages.flatMap((message): object[] => {
      if (message.role === 'user') return message.content.map(userPart);
      return [{ functionResponse: { name: message.name, response: { output: joinText(message.content) } } }];
    });
    if (reminder) parts.push({ text: reminder });
    return parts.length > 0 ? [{ role: 'user', parts }] : [];
  },
  assistantItems({ content }) {
    const parts = content.map((part) =>
      part.type === 'tool_call'
        ? { functionCall: { name: part.name, args: part.arguments }, ...part.providerData }
        : { text: part.text },
    );
    return [{ role: 'model', parts }];
  },
  reader,
};

export function gemini(options: ClientOptions): LlmClient {
  return createWireClient(protocol, options);
}
