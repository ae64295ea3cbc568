import type { Session } from './session.ts';
import type { SessionView } from './view.ts';

/** A view, with the input that goes with it. */
export interface Frontend extends SessionView {
  start(session: Session): unknown;
  stop(): unknown;
}
