import { headOf, textOf } from '@reins/core';
import { type ReplayRecord, readRecording } from './format.ts';

const LONGEST_EXCERPT = 120;

/** One line of at most a screen's width, with no control characters. */
export function excerpt(text: string): string {
  const line = headOf(text, LONGEST_EXCERPT * 4)
    .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ')
    .trim();
  return line.length > LONGEST_EXCERPT ? `${headOf(line, LONGEST_EXCERPT)}…` : line;
}

/** A recording as text: a line for each thing that happened, with sub-agents indented. */
export async function replayTimeline(file: string): Promise<string> {
  const { header, records } = await readRecording(file);
  const lines = [excerpt(`Session ${header.sessionId}, recorded ${header.at}`)];
  for (const record of records) {
    const seconds = ((Date.parse(record.at) - Date.parse(header.at)) / 1000).toFixed(1);
    const indent = record.parentCallId ? '  ' : '';
    if (record.type === 'turn_begin') lines.push('');
    for (const [label, text] of describe(record)) {
      lines.push(`${seconds.padStart(7)}s  ${indent}${excerpt(label).padEnd(9)}${excerpt(text)}`.trimEnd());
    }
  }
  return lines.join('\n');
}

function describe(record: ReplayRecord): [label: string, text: string][] {
  switch (record.type) {
    case 'turn_begin':
      if (record.resumed) return [['resume', '']];
      return [record.input.length ? ['user', textOf(record.input)] : ['host', 'calls a tool']];
    case 'model_call_completed':
      if (record.purpose !== 'reply') return [];
      return record.message.content.map((part) => {
        if (part.type === 'tool_call') return ['call', `${part.name} ${JSON.stringify(part.arguments)}`];
        return [part.type === 'text' ? 'model' : 'thinking', part.text];
      });
    case 'text_delta':
      return [['cut off', record.text]];
    case 'model_call_retried':
    case 'model_call_failed':
      return [[record.type === 'model_call_failed' ? 'failure' : 'retry', `${record.code}: ${record.message}`]];
    case 'permission_decision':
      return [
        [record.outcome, `${record.name} (${[record.source, record.rule, record.by].filter(Boolean).join(', ')})`],
      ];
    case 'answer':
      return [['answer', `${record.name}: ${record.approve ? 'yes' : 'no'} from ${record.by ?? 'somebody'}`]];
    case 'question_asked':
      return [['question', record.question.question]];
    case 'tool_complete':
      return [
        ['result', `${record.name} ${record.outcome}, ${Math.round(record.durationMs)} ms: ${textOf(record.content)}`],
      ];
    case 'subagent_start':
      return [['agent', `${record.name} starts${record.background ? ' in the background' : ''}`]];
    case 'subagent_end':
      return [['agent', `${record.name} ends: ${record.reason}`]];
    case 'compaction':
      return [['compact', `${record.kind} ${record.status}, ${record.tokensBefore} to ${record.tokensAfter} tokens`]];
    case 'model_changed':
      return [['switch', `model ${record.model}`]];
    case 'mode_changed':
      return [['switch', `mode ${record.mode}`]];
    case 'clear':
      return [['clear', '']];
    case 'turn_end': {
      const { inputTokens, outputTokens, complete, costUsd } = record.usage;
      const cost = costUsd ? `, $${costUsd.toFixed(4)}` : '';
      return [
        ['end', `${record.reason}, ${complete ? '' : 'at least '}${inputTokens} tokens in, ${outputTokens} out${cost}`],
      ];
    }
    default:
      return [];
  }
}
