import { type Message, textOf } from '../messages.ts';
import { addUsage, mergeUsage, NO_USAGE, withCosts } from '../usage.ts';
import type { Approval, Conversation, Entry, EntryBody, SessionState, Wait, Write } from './entries.ts';
import { withoutRefused } from './refusals.ts';
import { appendMessage, clipResult, insertResult, ownText } from './results.ts';
import {
  BACKGROUND_SCOPE,
  childrenOfCall,
  conversationOf,
  emptyConversation,
  HOST_SCOPE,
  scopeOfCall,
} from './scopes.ts';
import { refuseIfUnreadable } from './versions.ts';
import { findApproval, groundsOf, isSameRequest, toAnswer } from './waits.ts';

// The fold changes the state, its conversations, their messages and the executions in place. It replaces all else.

const NONE: readonly never[] = [];

export function emptyState(): SessionState {
  return {
    main: emptyConversation(),
    children: {},
    waits: NONE,
    writes: NONE,
    executions: [],
    usage: NO_USAGE,
    estimatedTokens: 0,
    hasUnreportedUsage: false,
    clearedSeq: 0,
  };
}

function copyConversations({ main, children }: Pick<SessionState, 'main' | 'children'>) {
  const copy = (conversation: Conversation) => ({ ...conversation, messages: [...conversation.messages] });
  const copies = Object.entries(children).map(([scope, child]) => [scope, copy(child)] as const);
  return { main: copy(main), children: Object.fromEntries(copies) };
}

export function snapshotOf({ waits, executions, ...rest }: SessionState): EntryBody {
  const state = { ...rest, ...copyConversations(rest), approvals: waits, executions: [...executions] };
  return { type: 'snapshot', state, isComplete: true };
}

/** Whether the fold can start from this entry. A snapshot by the first release is passed over, and the entries before it are read. */
export function isStartingPoint(entry: Entry | undefined): boolean {
  return entry?.type === 'snapshot' && (entry.v > 1 || entry.isComplete === true);
}

export function applyEntry(state: SessionState, entry: Entry): void {
  refuseIfUnreadable(entry);
  applyToSession(state, entry);
  if (entry.type !== 'message' && entry.type !== 'usage') applyToWaitsAndWrites(state, entry);
  const conversation = entry.scope ? state.children[entry.scope] : state.main;
  if (conversation) applyToConversation(conversation, entry);
  // A result of the host's own call reaches the main conversation as news.
  const reader = entry.scope === HOST_SCOPE ? state.main : conversation;
  if (reader) applyMarks(reader, entry);
}

function applyToSession(state: SessionState, entry: Entry): void {
  switch (entry.type) {
    case 'turn_started':
    case 'turn_resumed': {
      const isHosts = entry.scope === HOST_SCOPE;
      if (!entry.scope || isHosts) state.executions.push(entry.executionId);
      if (!entry.scope || (isHosts && entry.type === 'turn_started'))
        dropChildren(state, (scope) => scope.startsWith(HOST_SCOPE));
      if (entry.scope && entry.type === 'turn_started') state.children[entry.scope] = emptyConversation();
      break;
    }
    case 'usage':
      state.usage = addUsage(state.usage, entry.model, entry.usage, entry.costUsd);
      state.estimatedTokens += entry.estimate ?? 0;
      state.hasUnreportedUsage ||= !entry.usage && entry.estimate === undefined;
      break;
    case 'call_finished': {
      const { callId } = entry.message;
      if (!entry.untrusted) passUpUnmarked(state, entry.scope, callId);
      dropChildren(state, (scope) => scope.startsWith(scopeOfCall(entry.scope, callId)));
      const host = entry.scope === HOST_SCOPE && state.children[HOST_SCOPE];
      if (host) host.hostResult = { callId, outcome: entry.outcome, text: entry.result ?? ownText(entry.message) };
      break;
    }
    case 'write_settled': {
      const { callId, applied, result = textOf(entry.message.content) } = entry;
      const host = state.children[HOST_SCOPE];
      if (host?.hostResult?.callId === callId)
        host.hostResult = { callId, outcome: applied ? 'ok' : 'error', text: result };
      break;
    }
    case 'mode_changed':
      state.mode = entry.mode;
      break;
    case 'child_closed':
      dropChildren(state, (scope) => scope.startsWith(entry.scope as string));
      break;
    case 'cleared':
      dropChildren(state, (scope) => !scope.startsWith(BACKGROUND_SCOPE));
      Object.assign(state, { main: emptyConversation(), waits: NONE, clearedSeq: entry.seq });
      if (entry.usage) {
        state.usage = mergeUsage(state.usage, entry.usage);
        state.hasUnreportedUsage ||= !entry.usage.complete;
      }
      break;
    case 'snapshot': {
      if (!isStartingPoint(entry)) break;
      const { approvals, executions = [], ...stored } = entry.state;
      const rest = { waits: approvals, executions: [...executions], usage: withCosts(stored.usage) };
      Object.assign(state, stored, copyConversations(stored), rest);
      break;
    }
  }
}

function applyToWaitsAndWrites(state: SessionState, entry: Entry): void {
  switch (entry.type) {
    case 'approval_requested':
      putWait(state, entry.approval);
      break;
    case 'question_asked':
      putWait(state, entry.question);
      break;
    case 'approval_answered':
    case 'approval_decided':
      changeApprovals(state, (approval) => {
        if (approval.callId !== entry.callId || approval.decision) return undefined;
        const given = 'unanswered' in entry && entry.unanswered ? [] : [toAnswer(entry.decision, entry.time)];
        const answers = [...(approval.answers ?? []), ...given];
        return entry.type === 'approval_decided' ? { answers, decision: entry.decision } : { answers };
      });
      break;
    case 'approval_overdue':
      changeApprovals(state, ({ callId }) => (callId === entry.callId ? { isOverdue: true } : undefined));
      break;
    case 'question_answered':
      state.waits = state.waits.map((wait) =>
        wait.kind && wait.callId === entry.callId ? { answer: entry.answer, ...wait } : wait,
      );
      break;
    case 'write_started': {
      const { callId } = entry.write;
      state.writes = [...without(state.writes, callId), withGrounds(state, entry.write)];
      state.waits = without(state.waits, callId);
      break;
    }
    case 'call_finished': {
      const { callId } = entry.message;
      state.waits = without(state.waits, callId);
      state.writes =
        entry.outcome === 'unknown'
          ? state.writes.map((write) => (write.callId === callId ? { ...write, unknown: entry.why } : write))
          : without(state.writes, callId);
      break;
    }
    case 'write_settled':
      if (entry.applied)
        refuseRetries(state, entry.write ?? state.writes.find(({ callId }) => callId === entry.callId));
      state.writes = without(state.writes, entry.callId);
      break;
  }
}

function applyToConversation(conversation: Conversation, entry: Entry): void {
  const { messages, turn } = conversation;
  switch (entry.type) {
    case 'turn_started': {
      const { executionId: id, context, undoOf, quoted } = entry;
      const request = messages.push(entry.message) - 1;
      conversation.turn = { id, context, request, ...(undoOf && { undoOf }), ...(quoted && { quoted }) };
      break;
    }
    case 'turn_resumed': {
      const resumedBy = [...(turn?.resumedBy ?? []), entry.executionId];
      conversation.turn = turn && { ...turn, resumedBy, ending: undefined, output: undefined };
      break;
    }
    case 'turn_ended':
      conversation.turn = turn && { ...turn, ending: entry.ending, output: entry.output };
      if (turn && entry.ending.reason === 'content_filtered') {
        conversation.messages = withoutRefused(messages, turn.request);
        conversation.baseline = undefined;
      }
      break;
    case 'message':
      appendMessage(messages, entry.message);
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
    case 'results_clipped': {
      const clipped = new Set(entry.callIds);
      conversation.messages = messages.map((message) =>
        message.role === 'tool' && clipped.has(message.callId) ? clipResult(message, entry.limit) : message,
      );
      conversation.baseline = undefined;
      break;
    }
    case 'compacted':
      conversation.messages = [entry.message, ...entry.keep.map((index) => messages[index] as Message)];
      conversation.turn = turn && { ...turn, request: entry.keep.indexOf(turn.request) + 1 };
      conversation.filesRead = entry.filesRead;
      conversation.baseline = undefined;
      break;
  }
}

function applyMarks(conversation: Conversation, entry: Entry): void {
  if ('untrusted' in entry && entry.untrusted) {
    if (entry.untrusted.length) conversation.untrusted = union(conversation.untrusted, entry.untrusted);
    return;
  }
  if (entry.type !== 'message' && entry.type !== 'call_finished') return;
  const neverRan = entry.type === 'call_finished' && (entry.outcome === 'denied' || entry.outcome === 'skipped');
  if (entry.message.role === 'tool' && !neverRan)
    conversation.unmarked = union(conversation.unmarked, [entry.message.name]);
}

/** Version 1 put no marks on a sub-agent's report, so what the sub-agent read counts as read by its parent. */
function passUpUnmarked(state: SessionState, scope: string | undefined, callId: string): void {
  const parent = conversationOf(state, scope);
  for (const child of childrenOfCall(state, scope, callId)) parent.unmarked = union(parent.unmarked, child.unmarked);
}

export function union(names: readonly string[] = NONE, more: readonly string[] = NONE): readonly string[] {
  return more.every((name) => names.includes(name)) ? names : [...new Set([...names, ...more])];
}

function without<T extends { callId: string }>(records: readonly T[], callId: string): readonly T[] {
  const isIts = (record: T) => record.callId === callId;
  return records.some(isIts) ? records.filter((record) => !isIts(record)) : records;
}

/** A call that waits again keeps its place in the order. */
function putWait(state: SessionState, wait: Wait): void {
  const place = state.waits.findIndex(({ callId, kind }) => callId === wait.callId && kind === wait.kind);
  state.waits = place < 0 ? [...state.waits, wait] : state.waits.with(place, wait);
}

function changeApprovals(state: SessionState, changeOf: (approval: Approval) => Partial<Approval> | undefined): void {
  state.waits = state.waits.map((wait) => {
    const change = !wait.kind && changeOf(wait);
    return change ? { ...(wait as Approval), ...change } : wait;
  });
}

/** Version 1 recorded no grounds with a write. What its approval or an earlier attempt shows is all that is known. */
function withGrounds(state: SessionState, write: Write) {
  if (write.grounds) return write;
  const approval = findApproval(state, write.callId);
  const earlier = state.writes.find(({ callId }) => callId === write.callId);
  return { ...write, grounds: approval ? groundsOf(approval) : earlier?.grounds };
}

/** Whoever is asked to try an unknown write again is not asked for a second write. */
function refuseRetries(state: SessionState, write: Write | undefined): void {
  const decision = { approve: false, note: 'The earlier call with these arguments was applied after all.' };
  changeApprovals(state, (approval) => (write && isSameRequest(approval, write) ? { decision } : undefined));
}

function dropChildren(state: SessionState, isDropped: (scope: string) => boolean): void {
  for (const scope in state.children) {
    if (!isDropped(scope)) continue;
    delete state.children[scope];
    state.waits = state.waits.filter((wait) => wait.scope !== scope);
  }
}
