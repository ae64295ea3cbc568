import { type ChatAddToolApproveResponseFunction, getToolName, isToolUIPart, type UIMessage } from 'ai';

const STATES = {
  'input-streaming': 'Working…',
  'input-available': 'Working…',
  'approval-requested': 'Waiting for approval…',
  'approval-responded': 'Answered',
  'output-available': 'Done',
  'output-error': 'Failed',
  'output-denied': 'Not approved',
};

interface Props {
  part: UIMessage['parts'][number];
  onAnswer: ChatAddToolApproveResponseFunction;
}

export function Part({ part, onAnswer }: Props) {
  if (part.type === 'text') return <p>{part.text}</p>;
  if (!isToolUIPart(part)) return null;
  const { id, body } = part.input as { id?: string; body?: { amount: number } };
  const title = getToolName(part) === 'createRefund' ? `Refund $${body?.amount} on order ${id}` : 'Look up orders';
  const approval = part.state === 'approval-requested' ? part.approval : undefined;
  const mayAnswer = (approval?.descriptor as { mayAnswer: boolean } | undefined)?.mayAnswer;
  return (
    <div className={`call ${part.state}`}>
      <strong>{title}</strong> <span>{STATES[part.state]}</span>
      {approval && <p>{approval.requestReason}</p>}
      {approval && mayAnswer && (
        <p>
          <button type="button" onClick={() => onAnswer({ id: approval.id, approved: true })}>
            Yes, refund it
          </button>{' '}
          <button type="button" onClick={() => onAnswer({ id: approval.id, approved: false })}>
            No
          </button>
        </p>
      )}
    </div>
  );
}
