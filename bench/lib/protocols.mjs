// The model server's routes. Each reads its request as a Chat Completions one, and frames the same deltas its own way.

const named = (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
const pieceOf = (delta) => delta.content ?? delta.tool_calls[0].function.arguments;
const usage = { input_tokens: 10, output_tokens: 10 };

const chat = {
  read: (request) => request,
  frame(deltas, { model, messages, stream_options }) {
    const head = { id: `chatcmpl-${messages.length}`, object: 'chat.completion.chunk', created: 1, model };
    const finish_reason = deltas[0].tool_calls ? 'tool_calls' : 'stop';
    const chunks = deltas.map((delta) => ({ ...head, choices: [{ index: 0, delta, finish_reason: null }] }));
    chunks.push({ ...head, choices: [{ index: 0, delta: {}, finish_reason }] });
    if (stream_options?.include_usage) {
      chunks.push({ ...head, choices: [], usage: { prompt_tokens: 10, completion_tokens: 10, total_tokens: 20 } });
    }
    return [...chunks.map((chunk) => JSON.stringify(chunk)), '[DONE]'].map((data) => `data: ${data}\n\n`);
  },
};

function fromAnthropic({ role, content }) {
  const blocks = (type) => content.filter((block) => block.type === type);
  if (role === 'assistant') return { role, tool_calls: blocks('tool_use') };
  const results = blocks('tool_result').map((block) => ({
    role: 'tool',
    tool_call_id: block.tool_use_id,
    content: block.content,
  }));
  return blocks('text').length ? [...results, { role, content: blocks('text') }] : results;
}

const anthropic = {
  read: (request) => ({
    ...request,
    messages: request.messages.flatMap(fromAnthropic),
    tools: request.tools.map((tool) => ({ function: tool })),
  }),
  frame(deltas) {
    const call = deltas[0].tool_calls?.[0];
    const content_block = call
      ? { type: 'tool_use', id: call.id, name: call.function.name, input: {} }
      : { type: 'text', text: '' };
    const delta = (piece) =>
      call ? { type: 'input_json_delta', partial_json: piece } : { type: 'text_delta', text: piece };
    return [
      { type: 'message_start', message: { id: 'msg_1', type: 'message', role: 'assistant', content: [], usage } },
      { type: 'content_block_start', index: 0, content_block },
      ...deltas.map((one) => ({ type: 'content_block_delta', index: 0, delta: delta(pieceOf(one)) })),
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ].map(named);
  },
};

function fromResponses(item) {
  if (item.type === 'function_call') return { role: 'assistant', tool_calls: [{ id: item.call_id }] };
  return item.type === 'function_call_output'
    ? { role: 'tool', tool_call_id: item.call_id, content: item.output }
    : item;
}

const responses = {
  read: (request) => ({
    ...request,
    messages: request.input.map(fromResponses),
    tools: request.tools.map((tool) => ({ function: tool })),
  }),
  frame(deltas) {
    const call = deltas[0].tool_calls?.[0];
    const pieces = deltas.map(pieceOf);
    const item = (text) =>
      call
        ? { type: 'function_call', id: 'item_1', call_id: call.id, name: call.function.name, arguments: text }
        : { type: 'message', id: 'item_1', role: 'assistant', content: text ? [{ type: 'output_text', text }] : [] };
    const type = call ? 'response.function_call_arguments.delta' : 'response.output_text.delta';
    const whole = item(pieces.join(''));
    return [
      { type: 'response.created', response: { id: 'resp_1', status: 'in_progress', output: [] } },
      { type: 'response.output_item.added', output_index: 0, item: item('') },
      ...pieces.map((delta) => ({ type, item_id: 'item_1', output_index: 0, delta })),
      { type: 'response.output_item.done', output_index: 0, item: whole },
      { type: 'response.completed', response: { id: 'resp_1', status: 'completed', output: [whole], usage } },
    ].map(named);
  },
};

export const protocols = { '/v1/chat/completions': chat, '/v1/messages': anthropic, '/v1/responses': responses };
