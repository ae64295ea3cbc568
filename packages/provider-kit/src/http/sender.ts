export interface Post {
  url: URL;
  headers: Record<string, string>;
  body: Buffer;
}

/** Callbacks rather than a stream, because a promise for each chunk is much of what a model call costs. */
export interface Receiver {
  onResponse(status: number, headers: () => Headers): void;
  /** `isAllHere` says that the whole body has arrived, so that its end needs no deadline. */
  onText(text: string, isAllHere?: boolean): void;
  onEnd(): void;
  onError(error: unknown): void;
}

/** Sends one POST, follows no redirect, and returns a function that abandons it. */
export type Sender = (post: Post, receiver: Receiver) => () => void;
