import { ConfigError } from '@reins/core';

const MAX_MEGABYTES = 10;

/**
 * Reads all that is piped in, which is nothing at a terminal. Programs often start a child with an input that they neither write to
 * nor close, so the wait for the first byte can be bounded: the result is then `undefined`.
 */
export async function readPipedInput(
  input: NodeJS.ReadStream,
  {
    firstByteMs,
  }: {
    /** The longest wait for the first byte. By default there is no limit. */
    firstByteMs?: number;
  } = {},
): Promise<string | undefined> {
  if (input.isTTY) return '';
  let silent = false;
  const giveUp = () => {
    silent = true;
    input.destroy();
  };
  const timer = firstByteMs === undefined ? undefined : setTimeout(giveUp, firstByteMs);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of input) {
      clearTimeout(timer);
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_MEGABYTES * 2 ** 20) {
        throw new ConfigError(
          `The piped input is over ${MAX_MEGABYTES} MB. Put it in a file, and name that in the message.`,
        );
      }
    }
  } catch (error) {
    if (!silent) throw error;
  } finally {
    clearTimeout(timer);
  }
  return silent ? undefined : new TextDecoder().decode(Buffer.concat(chunks));
}
