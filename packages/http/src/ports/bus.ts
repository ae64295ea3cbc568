/** A topic and a message together never exceed this many bytes of UTF-8, and hold no U+0000. */
export const MAX_BUS_BYTES = 7000;

/**
 * Carries live text and wake-ups to every process, the sender's included. Nothing durable depends on it: messages
 * may be lost while a connection is down, and listeners also poll. What does arrive from one sender arrives once and
 * in order, equal messages too. It reconnects by itself.
 */
export interface Bus {
  /** Never throws or waits. It is called for every piece of streamed text. */
  publish(topic: string, message: string): void;
  /** Hears what is published from now on, until the function it returns is called. There may be thousands. */
  subscribe(topic: string, listener: (message: string) => void): () => void;
}
