import type { AgentEvent } from './events.ts';
import type { Untyped } from './json.ts';
import type { RunResult } from './result.ts';
import { tailOf } from './text.ts';

/** The events of one run. Leaving the iteration early cancels the run. */
export interface RunStream<Output = string, Context = Untyped> extends AsyncIterable<AgentEvent> {
  result: Promise<RunResult<Output, Context>>;
}

const MOST_UNREAD_OUTPUT = 64 * 1024;

/** Unread deltas are joined, so a slow reader costs the text itself and not an event for each piece. */
function joined(last: AgentEvent | undefined, event: AgentEvent): AgentEvent | undefined {
  if (last?.type !== event.type || !('text' in last) || !('text' in event)) return undefined;
  if (last.type !== 'tool_output' || event.type !== 'tool_output') return { ...last, text: last.text + event.text };
  return last.callId === event.callId
    ? { ...last, text: tailOf(last.text + event.text, MOST_UNREAD_OUTPUT) }
    : undefined;
}

export function streamRun<Output>(
  start: (listener: (event: AgentEvent) => void) => Promise<RunResult<Output>>,
  cancel: () => void,
): RunStream<Output> {
  let unread: AgentEvent[] = [];
  let ended = false;
  let wake: (() => void) | undefined;
  const result = start((event) => {
    const merged = joined(unread.at(-1), event);
    if (merged) unread.pop();
    unread.push(merged ?? event);
    wake?.();
  });
  const end = () => {
    ended = true;
    wake?.();
  };
  result.then(end, end);

  async function* read() {
    try {
      while (unread.length || !ended) {
        if (!unread.length) await new Promise<void>((resolve) => (wake = resolve));
        const batch = unread;
        unread = [];
        yield* batch;
      }
    } finally {
      if (!ended) cancel();
      await result;
    }
  }
  return { result, [Symbol.asyncIterator]: read };
}
