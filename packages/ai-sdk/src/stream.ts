import type { LlmReply } from '@reins/core';
import { EndpointFault } from '@reins/provider-kit';
import { faultOf } from './faults.ts';
import type { ReplyBuilder } from './reply.ts';
import type { CallOptions, Model, StreamPart } from './specification.ts';

/** One attempt. It ends on a cancel or a silence even if the provider ignores its signal, and leaves nothing open. */
export async function streamReply(
  model: Model,
  call: CallOptions,
  builder: ReplyBuilder,
  { signal, idleTimeoutMs }: { signal: AbortSignal; idleTimeoutMs: number },
): Promise<LlmReply> {
  const controller = new AbortController();
  const { promise: stopped, reject } = Promise.withResolvers<never>();
  const onAbort = () => reject(signal.reason);
  const timer = setTimeout(() => {
    const cure = 'Try again, or raise idleTimeoutMs for a slow model.';
    reject(new EndpointFault(`nothing came for ${idleTimeoutMs / 1000} s`, { code: 'provider_timeout', cure }));
  }, idleTimeoutMs);
  signal.addEventListener('abort', onAbort);
  let reader: ReadableStreamDefaultReader<StreamPart> | undefined;

  async function read(): Promise<LlmReply> {
    reader = (await model.doStream({ ...call, abortSignal: controller.signal })).stream.getReader();
    for (;;) {
      const { done, value } = await reader.read();
      signal.throwIfAborted();
      controller.signal.throwIfAborted();
      if (done) return builder.reply();
      if (value.type !== 'ping') timer.refresh();
      builder.read(value);
    }
  }

  try {
    return await Promise.race([read(), stopped]);
  } catch (error) {
    throw faultOf(error, reader !== undefined);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', onAbort);
    controller.abort();
    reader?.cancel().catch(() => {});
  }
}
