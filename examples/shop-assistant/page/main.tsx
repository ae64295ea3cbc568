import { useChat } from '@ai-sdk/react';
import { DefaultChatTransport, lastAssistantMessageIsCompleteWithApprovalResponses, type UIMessage } from 'ai';
import { useEffect, useRef } from 'react';
import { createRoot } from 'react-dom/client';
import { Part } from './part.tsx';

const API = '/agents/v1';
const headers = { Authorization: `Bearer ${document.body.dataset.token}` };

const id = localStorage.getItem('chat') ?? crypto.randomUUID();
localStorage.setItem('chat', id);

function Chat({ earlier }: { earlier: UIMessage[] }) {
  const { messages, status, error, sendMessage, regenerate, stop, addToolApprovalResponse } = useChat({
    id,
    messages: earlier,
    resume: true,
    transport: new DefaultChatTransport({ api: `${API}/chat`, headers }),
    sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses,
  });
  const isBusy = status === 'submitted' || status === 'streaming';
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => void (messages.length && form.current?.scrollIntoView()), [messages]);

  // A closed stream does not end the turn, so that a reload loses nothing. A cancel does, and then ends the stream.
  const cancel = () => fetch(`${API}/sessions/${id}/cancel`, { method: 'POST', headers }).catch(stop);

  return (
    <>
      <h1>Shop assistant</h1>
      <div role="log">
        {!messages.length && <p className="hint">Try “Show my orders”, “Refund order 8” or “Refund order 7”.</p>}
        {messages.map((message) => (
          <article key={message.id} className={message.role}>
            {message.parts.map((part, place) => (
              <Part key={place} part={part} onAnswer={addToolApprovalResponse} />
            ))}
          </article>
        ))}
      </div>
      {error && <p role="alert">{error.message}</p>}
      <form ref={form} action={(fields) => void sendMessage({ text: String(fields.get('text')) })}>
        <input name="text" aria-label="Message" autoComplete="off" required pattern=".*\S.*" />
        <button type="submit" disabled={isBusy}>
          Send
        </button>
        <button type="button" disabled={!messages.length} onClick={() => (isBusy ? cancel() : regenerate())}>
          {isBusy ? 'Stop' : 'Try again'}
        </button>
      </form>
    </>
  );
}

const { messages } = await (await fetch(`${API}/chat/${id}`, { headers })).json();
createRoot(document.querySelector('main') as HTMLElement).render(<Chat earlier={messages} />);
