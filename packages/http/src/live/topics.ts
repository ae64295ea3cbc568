import { createHash } from 'node:crypto';
import type { JsonObject } from '@reins/core';

const LONGEST_PLAIN_KEY = 200;

const topic = (purpose: string) => (session: string) =>
  `${purpose} ${session.length > LONGEST_PLAIN_KEY ? createHash('sha256').update(session).digest('hex') : session}`;

/** Carries a `FeedMessage` whenever the session stores events or streams text. */
export const feedTopic = topic('feed');
/** Tells the session's worker that a cancel or steering text has been stored. */
export const inboxTopic = topic('inbox');
/** Tells those who wait that a run of the session has ended. */
export const endedTopic = topic('ended');

export interface FeedMessage {
  /** The last stored event at the time. It puts live text in its place among the stored events. */
  seq: number;
  live?: JsonObject;
}
