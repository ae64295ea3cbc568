import type { Session, SessionView } from './session.ts';

/** A view, with the input that goes with it. */
export interface Frontend extends SessionView {
  start(session: Session): void;
  stop(): unknown;
}
