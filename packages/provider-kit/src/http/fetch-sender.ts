import type { ClientOptions } from '../options.ts';
import type { Post, Receiver, Sender } from './sender.ts';

export function fetchSender(fetch: NonNullable<ClientOptions['fetch']>): Sender {
  async function post({ url, headers, body }: Post, receiver: Receiver, signal: AbortSignal): Promise<void> {
    const init = {
      method: 'POST',
      headers: { ...headers },
      body: body.toString(),
      redirect: 'manual',
      signal,
    } as const;
    const response = await fetch(url.href, init);
    receiver.onResponse(response.status, () => response.headers);
    // The signal is given here too, for a fetch that ignores it.
    const sink = new WritableStream<string>({ write: (text) => receiver.onText(text) });
    await response.body?.pipeThrough(new TextDecoderStream()).pipeTo(sink, { signal });
    receiver.onEnd();
  }

  return (request, receiver) => {
    const controller = new AbortController();
    post(request, receiver, controller.signal).catch((error) => receiver.onError(error));
    return () => controller.abort();
  };
}
