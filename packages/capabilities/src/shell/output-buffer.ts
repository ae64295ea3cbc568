import type { CapturedOutput } from '../ports/shell-executor.ts';

const continuesCharacter = (byte = 0) => (byte & 0xc0) === 0x80;

/** Keeps the first and the last `room` bytes of a stream. It copies, so it holds on to no chunk. */
export class OutputBuffer {
  readonly #room: number;
  /** The head, then the tail as a ring. It grows on demand, since most commands say little. */
  #bytes = Buffer.alloc(0);
  #total = 0;

  constructor(room: number) {
    this.#room = room;
  }

  add(chunk: Buffer): void {
    const room = this.#room;
    const needed = Math.min(this.#total + chunk.length, 2 * room);
    if (needed > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], Math.min(2 * needed, 2 * room));
    for (let done = 0; done < chunk.length; ) {
      const copied = chunk.copy(this.#bytes, this.#total < room ? this.#total : room + (this.#total % room), done);
      done += copied;
      this.#total += copied;
    }
  }

  captured(): CapturedOutput {
    const [bytes, room, total] = [this.#bytes, this.#room, this.#total];
    if (total <= 2 * room) return { head: bytes.toString('utf8', 0, total), omittedBytes: 0, tail: '' };
    const seam = room + (total % room);
    const ring = Buffer.concat([bytes.subarray(seam), bytes.subarray(room, seam)]);
    let [headEnd, tailStart] = [room - 1, 0];
    while (headEnd > room - 4 && continuesCharacter(bytes[headEnd])) headEnd--;
    while (tailStart < 3 && continuesCharacter(ring[tailStart])) tailStart++;
    return {
      head: bytes.toString('utf8', 0, headEnd),
      omittedBytes: total - headEnd - (room - tailStart),
      tail: ring.toString('utf8', tailStart),
    };
  }
}
