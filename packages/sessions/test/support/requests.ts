/** Why a provider would refuse these messages, if it would. */
export function requestFault(messages) {
  if (messages[0]?.role !== 'user') return 'The first message is not from the user.';
  if (messages.at(-1).role === 'assistant') return 'The last message is from the model.';
  const seen = new Set();
  let open = [];
  for (const { role, content, callId } of messages) {
    if (!content.length) return `A message from the ${role} is empty.`;
    if (role === 'tool') {
      if (open.shift() !== callId) return `The result of ${callId} is out of place.`;
      continue;
    }
    if (open.length) break;
    open = content.filter(({ type }) => type === 'tool_call').map(({ id }) => id);
    for (const id of open) if (seen.size === seen.add(id).size) return `The id ${id} is used twice.`;
  }
  return open.length ? `${open} has no result.` : undefined;
}
