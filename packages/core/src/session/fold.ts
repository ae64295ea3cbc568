import { ReinsError } from '../errors.ts';
import { sameJson } from '../json.ts';
import { callsOf, type Message, type ToolMessage, textContent, textOf } from '../messages.ts';
import { clipText } from '../text.ts';
import { addUsage, mergeUsage, NO_USAGE } from '../usage.ts';
import { type Conversation, ENTRY_VERSION, type Entry, type SessionState } from './entries.ts';

const NONE: readonly never[] = [];
export const BACKGROUND_SCOPE = 'background/';

export function emptyConversation(): Conversation {
  return { messages: [], extensions: {} };
}

export function emptyState(): SessionState {
  return {
    main: emptyConversation(),
    children: {},
    approvals: NONE,
    writes: NONE,
    usage: NO_USAGE,
    estimatedTokens: 0,
    hasUnreportedUsage: false,
    clearedSeq: 0,
  };
}

/** The fold changes the state, its conversations and their lists in place, and replaces everything deeper. */
export function copyState(state: SessionState): SessionState {
  const copy = (conversation: Conversation) => ({ ...conversation, messages: [...conversation.messages] });
  const children = Object.entries(state.children).map(([scope, child]) => [scope, copy(child)]);
  return { ...state, main: copy(state.main), children: Object.fromEntries(children) };
}

/** The scopes of a call's children all begin with this. */
export function scopeOfCall(parentScope: string | undefined, callId: string): string {
  return `${parentScope ?? ''}${callId}#`;
}

export function applyEntry(state: SessionState, entry: Entry): void {
  if (entry.v !== ENTRY_VERSION) {
    const message = `This session has entries of format ${entry.v}, and this Reins reads format ${ENTRY_VERSION}. Upgrade Reins.`;
    throw new ReinsError('journal_unreadable', message);
  }
  applyToSession(state, entry);
  const conversation = entry.scope ? state.children[entry.scope] : state.main;
  if (conversation) applyToConversation(conversation, entry);
}

function applyToSession(state: SessionState, entry: Entry): void {
  switch (entry.type) {
    case 'turn_started':
      if (entry.scope) state.children[entry.scope] = emptyConversation();
      break;
    case 'usage':
      state.usage = addUsage(state.usage, entry.model, entry.usage);
      state.estimatedTokens += entry.estimate ?? 0;
      state.hasUnreportedUsage ||= !entry.usage && entry.estimate === undefined;
      break;
    case 'approval_requested':
      state.approvals = [...without(state.approvals, entry.approval.callId), entry.approval];
      break;
    case 'approval_decided':
      state.approvals = state.approvals.map((approval) =>
        approval.callId === entry.callId ? { decision: entry.decision, ...approval } : approval,
      );
      break;
    case 'write_started':
      state.approvals = without(state.approvals, entry.write.callId);
      state.writes = [...without(state.writes, entry.write.callId), entry.write];
      break;
    case 'call_finished': {
      const { callId } = entry.message;
      state.approvals = without(state.approvals, callId);
      state.writes =
        entry.outcome === 'unknown'
          ? state.writes.map((write) => (write.callId === callId ? { ...write, unknown: entry.why } : write))
          : without(state.writes, callId);
      dropChildren(state, (scope) => scope.startsWith(scopeOfCall(entry.scope, callId)));
      break;
    }
    case 'write_settled':
      if (entry.applied) refuseRetries(state, entry.callId);
      state.writes = without(state.writes, entry.callId);
      break;
    case 'child_closed':
      dropChildren(state, (scope) => scope.startsWith(entry.scope as string));
      break;
    case 'cleared':
      dropChildren(state, (scope) => !scope.startsWith(BACKGROUND_SCOPE));
      Object.assign(state, { main: emptyConversation(), approvals: NONE, clearedSeq: entry.seq });
      if (entry.usage) {
        state.usage = mergeUsage(state.usage, entry.usage);
        state.hasUnreportedUsage ||= !entry.usage.complete;
      }
      break;
    case 'snapshot':
      Object.assign(state, copyState(entry.state));
      break;
  }
}

function applyToConversation(conversation: Conversation, entry: Entry): void {
  const { messages, turn } = conversation;
  switch (entry.type) {
    case 'turn_started':
      conversation.turn = { id: entry.executionId, context: entry.context, request: messages.push(entry.message) - 1 };
      break;
    case 'turn_resumed':
      conversation.turn = turn && { ...turn, ending: undefined, output: undefined };
      break;
    case 'turn_ended':
      conversation.turn = turn && { ...turn, ending: entry.ending, output: entry.output };
      break;
    case 'message':
      messages.push(entry.message);
      if (entry.baseline) conversation.baseline = entry.baseline;
      break;
    case 'call_finished':
      insertResult(messages, entry.message);
      break;
    case 'write_settled':
    case 'cleared':
      if (entry.message) messages.push(entry.message);
      break;
    case 'extension_state':
      conversation.extensions = { ...conversation.extensions, [entry.name]: entry.value };
      break;
    case 'results_clipped':
      conversation.messages = messages.map((message) =>
        message.role === 'tool' && entry.callIds.includes(message.callId) ? clipResult(message, entry.limit) : message,
      );
      conversation.baseline = undefined;
      break;
    case 'compacted':
      conversation.messages = [entry.message, ...entry.keep.map((index) => messages[index] as Message)];
      conversation.turn = turn && { ...turn, request: entry.keep.indexOf(turn.request) + 1 };
      conversation.filesRead = entry.filesRead;
      conversation.baseline = undefined;
      break;
  }
}

export function clipResult(message: ToolMessage, limit: number): ToolMessage {
  const images = message.content.some((part) => part.type === 'image') ? '\n[image removed to save room]' : '';
  return { ...message, content: textContent(clipText(textOf(message.content) + images, limit)) };
}

/** Results arrive in any order, and other messages may arrive between them. They stand in the order of their calls. */
function insertResult(messages: Message[], result: ToolMessage): void {
  const reply = messages.findLastIndex((message) => message.role === 'assistant');
  const order = reply < 0 ? [] : callsOf(messages[reply] as Message).map((call) => call.id);
  const precedes = (message: Message | undefined) =>
    message?.role === 'tool' && order.indexOf(message.callId) < order.indexOf(result.callId);
  let position = reply + 1;
  while (precedes(messages[position])) position++;
  messages.splice(position, 0, result);
}

function without<T extends { callId: string }>(records: readonly T[], callId: string): readonly T[] {
  return records.length ? records.filter((record) => record.callId !== callId) : records;
}

/** Whoever is asked to try an unknown write again is not asked for a second write. */
function refuseRetries(state: SessionState, callId: string): void {
  const write = state.writes.find((candidate) => candidate.callId === callId);
  const decision = { approve: false, note: 'The earlier call with these arguments was applied after all.' };
  state.approvals = state.approvals.map((approval) =>
    approval.name === write?.name && sameJson(approval.arguments, write.arguments)
      ? { ...approval, decision }
      : approval,
  );
}

function dropChildren(state: SessionState, isDropped: (scope: string) => boolean): void {
  for (const scope of Object.keys(state.children).filter(isDropped)) {
    delete state.children[scope];
    state.approvals = state.approvals.filter((approval) => approval.scope !== scope);
  }
}
