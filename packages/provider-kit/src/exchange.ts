import { errorMessage, isRecord, type LlmReply } from '@reins/core';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import type { Endpoint } from './endpoint.ts';
import { EndpointFault, networkFault, oneLine, tooLarge } from './faults.ts';
import type { Post, Receiver } from './http/sender.ts';
import type { ReplyReader } from './protocol.ts';
import { parseOrKeep } from './reply/exact-json.ts';

const DEFAULT_TIMEOUT_MS = 300_000;
const IDLE_TIMEOUTS_OF_THINKING = 12;
/** After the last event, how long the body gets to end, so that its socket can be used again. */
const CLOSING_MS = 250;
const MAX_EVENT_LENGTH = 32 * 2 ** 20;
/** Several times what the longest reply of any model takes, at one token for each event. */
const MAX_STREAM_LENGTH = 128 * 2 ** 20;
const MAX_REFUSAL_LENGTH = 64 * 2 ** 10;

const broken = (why: string) => new EndpointFault(why, { code: 'provider_stream_broken' });

/** One request and its streamed reply. However it ends, it leaves no timer, listener or busy socket. */
export function exchange(endpoint: Endpoint, post: Post, reader: ReplyReader, signal: AbortSignal): Promise<LlmReply> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    new Exchange(endpoint, reader, signal, resolve, reject).start(post);
  });
}

class Exchange implements Receiver {
  readonly #endpoint: Endpoint;
  readonly #reader: ReplyReader;
  readonly #signal: AbortSignal;
  readonly #resolve: (reply: LlmReply) => void;
  readonly #reject: (reason: unknown) => void;
  readonly #onAbort = () => this.#fail(this.#signal.reason);
  readonly #parser = createParser({
    maxBufferSize: MAX_EVENT_LENGTH,
    onEvent: (event) => this.#onEvent(event),
    onError: (error) => {
      if (error.type === 'max-buffer-size-exceeded') throw broken('one event was over 32 MiB');
    },
  });
  #phase: 'connecting' | 'waiting' | 'streaming' | 'closing' | 'settled' = 'connecting';
  #refusal: { status: number; headers: Headers } | undefined;
  /** The body so far, kept until it proves to be a stream. */
  #text = '';
  #events = 0;
  #streamLength = 0;
  /** When the first ping since the latest event came. */
  #pingingSince: number | undefined;
  #timer: NodeJS.Timeout | undefined;
  #abandon: (() => void) | undefined;

  constructor(
    endpoint: Endpoint,
    reader: ReplyReader,
    signal: AbortSignal,
    resolve: (reply: LlmReply) => void,
    reject: (reason: unknown) => void,
  ) {
    this.#endpoint = endpoint;
    this.#reader = reader;
    this.#signal = signal;
    this.#resolve = resolve;
    this.#reject = reject;
  }

  start(post: Post): void {
    this.#abandon = this.#endpoint.send(post, this);
    this.#signal.addEventListener('abort', this.#onAbort);
    this.#allow(this.#endpoint.options.firstEventTimeoutMs ?? DEFAULT_TIMEOUT_MS);
    if (this.#signal.aborted) this.#onAbort();
  }

  onResponse(status: number, headers: () => Headers): void {
    if (this.#phase === 'settled') return;
    this.#phase = 'waiting';
    if (status < 200 || status > 299) this.#refusal = { status, headers: headers() };
  }

  onText(text: string, isAllHere = false): void {
    if (this.#phase === 'waiting') {
      this.#text += text;
      if (this.#text.length > (this.#refusal ? MAX_REFUSAL_LENGTH : MAX_EVENT_LENGTH)) {
        this.#cutShort(broken('it sent 32 MiB with no event in it'));
      }
    }
    if (this.#refusal || this.#isOver()) return;
    const before = this.#events;
    this.#guarded(() => this.#parser.feed(text));
    if (this.#events === before || this.#phase === 'settled' || isAllHere) return;
    if (this.#phase === 'closing') this.#allow(CLOSING_MS);
    else if (before === 0) this.#allow(this.#endpoint.options.idleTimeoutMs ?? DEFAULT_TIMEOUT_MS);
    else this.#timer?.refresh();
  }

  onEnd(): void {
    this.#abandon = undefined;
    if (!this.#refusal && !this.#isOver()) {
      this.#guarded(() => {
        // The last event may lack its blank line.
        this.#parser.feed('\n\n');
        if (this.#phase === 'waiting') this.#readDocument();
      });
    }
    const mayJustEnd = this.#endpoint.options.requireFinishReason === false && this.#phase === 'streaming';
    if (this.#phase === 'closing' || mayJustEnd) this.#succeed();
    else this.#cutShort(broken('the stream ended before the model had finished'));
  }

  onError(error: unknown): void {
    this.#cutShort(
      networkFault(error, this.#phase === 'connecting' ? 'provider_unreachable' : 'provider_stream_broken'),
    );
  }

  #isOver(): boolean {
    return this.#phase === 'closing' || this.#phase === 'settled';
  }

  #onEvent({ event: name, data }: EventSourceMessage): void {
    if (name === 'ping') this.#onPing();
    if (this.#isOver() || name === 'ping' || data === '') return;
    const done = data.startsWith('[DONE]');
    if (done && !this.#endpoint.protocol.endsWithDone) return;
    const event = done ? undefined : parseOrKeep(data);
    if (name === 'error' || event?.error || event?.type === 'error' || event?.object === 'error')
      throw this.#faultIn(data);
    const isPing = event?.type === 'ping' || event?.type === 'keepalive';
    if (isPing) this.#onPing();
    if (isPing || event === null) return;
    if (typeof event === 'string') {
      // A word or two is some server's heartbeat. Broken JSON is lost content.
      if (!data.includes('{') && (name !== undefined || /^(ping|keep-?alive)$/i.test(data))) return;
      throw broken('an event was not valid JSON');
    }
    this.#streamLength += data.length;
    if (this.#streamLength > MAX_STREAM_LENGTH) throw tooLarge('its events were over 128 MiB');
    this.#events++;
    this.#pingingSince = undefined;
    this.#text = '';
    this.#phase = 'streaming';
    if ((done || this.#reader.read(event)) && !this.#isOver()) this.#phase = 'closing';
  }

  /** A model that hides its thinking sends only pings meanwhile. Other pings, like comments, put off no deadline. */
  #onPing(): void {
    if (this.#phase !== 'streaming' || !this.#endpoint.protocol.pingsWhileWorking || this.#reader.finished) return;
    const { idleTimeoutMs = DEFAULT_TIMEOUT_MS, thinkingTimeoutMs = IDLE_TIMEOUTS_OF_THINKING * idleTimeoutMs } =
      this.#endpoint.options;
    this.#pingingSince ??= performance.now();
    if (performance.now() - this.#pingingSince < thinkingTimeoutMs) return void this.#timer?.refresh();
    throw new EndpointFault(`only pings came for ${thinkingTimeoutMs / 1000} s`, {
      code: 'provider_timeout',
      permanent: true,
      cure: 'Raise thinkingTimeoutMs, or ask the model for less effort.',
    });
  }

  /** A 200 that held no event: an error, a reply that was not streamed, or some other kind of server. */
  #readDocument(): void {
    const text = this.#text.trim();
    if (text === '' || /^(:|data:|event:)/.test(text)) return;
    const body = parseOrKeep(text);
    if (body?.error) throw this.#faultIn(text);
    if (isRecord(body)) this.#reader.readWhole?.(body);
    if (this.#reader.finished) return;
    if (text.startsWith('{') && !isRecord(body)) throw broken('its JSON was cut short');
    const start = oneLine(this.#endpoint.withoutSecrets(text)).slice(0, 120);
    throw new EndpointFault(`its answer is not a model's reply (${start})`, {
      code: 'provider_model_not_found',
      permanent: true,
    });
  }

  #faultIn(text: string): EndpointFault {
    return new EndpointFault(parseOrKeep(this.#endpoint.withoutSecrets(text)), this.#refusal);
  }

  #guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#fail(error instanceof EndpointFault ? error : broken(`it could not be read (${errorMessage(error)})`));
    }
  }

  #allow(ms: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      const awaited = this.#events ? 'further event' : 'reply';
      this.#cutShort(new EndpointFault(`no ${awaited} came in ${ms / 1000} s`, { code: 'provider_timeout' }));
    }, ms);
  }

  /** No more will come. The fault counts only if what did come is not a verdict already. */
  #cutShort(fault: EndpointFault): void {
    if (this.#refusal) this.#fail(this.#faultIn(this.#text));
    else if (this.#phase === 'closing' || this.#reader.finished) this.#succeed();
    else this.#fail(fault);
  }

  #succeed(): void {
    if (this.#phase === 'settled') return;
    this.#guarded(() => this.#resolve(this.#reader.reply()));
    this.#release();
  }

  #fail(reason: unknown): void {
    this.#reject(reason);
    this.#release();
  }

  #release(): void {
    if (this.#phase === 'settled') return;
    this.#phase = 'settled';
    clearTimeout(this.#timer);
    this.#signal.removeEventListener('abort', this.#onAbort);
    this.#abandon?.();
  }
}
