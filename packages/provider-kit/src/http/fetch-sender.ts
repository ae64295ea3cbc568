import type { ClientOptions } from '../options.ts';
import type { Post, Receiver, Sender } from './sender.ts';

export function fetchSender(fetch: NonNullable<ClientOptions['fetch']>): Sender {
  return responseSender(({ url, headers, body }, signal) =>
    fetch(url.href, { method: 'POST', headers: { ...headers }, body: body.toString(), redirect: 'manual', signal }),
  );
}

/** A sender over any function that gives a web `Response`. */
export function responseSender(request: (post: Post, signal: AbortSignal) => Promise<Response>): Sender {
  async function send(post: Post, receiver: Receiver, signal: AbortSignal): Promise<void> {
    const response = await request(post, signal);
    receiver.onResponse(response.status, () => response.headers);
    // The signal is given here too, for a fetch that ignores it.
    const sink = new WritableStream<string>({ write: (text) => receiver.onText(text) });
    await response.body?.pipeThrough(new TextDecoderStream()).pipeTo(sink, { signal });
    receiver.onEnd();
  }

  return (post, receiver) => {
    const controller = new AbortController();
    send(post, receiver, controller.signal).catch((error) => receiver.onError(error));
    return () => controller.abort();
  };
}
