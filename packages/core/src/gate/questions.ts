import { ReinsError } from '../errors.ts';
import { filterInput, filterText, hasFilters } from '../filters.ts';
import { copyJson, isRecord } from '../json.ts';
import type { GatedCall } from '../ports/permission-engine.ts';
import { defaultTransport, type Question } from '../ports/transport.ts';
import { findQuestion } from '../session/waits.ts';
import type { Turn } from '../turn.ts';
import { untilAborted } from '../waiting.ts';

/** The questions of one attempt at a call. The tool starts again on resume, and gets the answers on record in order. */
export class Questions {
  /** The question that the transport put off, and that the call now waits for. */
  deferred: Question | undefined;
  readonly #turn: Turn;
  readonly #call: GatedCall;
  readonly #answers: string[];
  #asked = 0;

  constructor(turn: Turn, call: GatedCall) {
    this.#turn = turn;
    this.#call = call;
    const known = findQuestion(turn.runtime.journal.state, call.callId);
    const expired = 'The question expired before anyone answered. Go on with what you know, or say what you need.';
    this.#answers = known ? [...known.earlierAnswers, known.answer ?? expired] : [];
  }

  async ask(given: Question, signal: AbortSignal): Promise<string> {
    const place = this.#asked++;
    const question = hasFilters(this.#turn.runtime) ? await untilAborted(this.#filtered(given), signal) : given;
    const answer = this.#answers[place] ?? (this.deferred ? undefined : await this.#put(question, signal));
    if (answer === undefined) {
      this.deferred ??= copyJson(question);
      throw new ReinsError('question_deferred', 'The question waits for an answer, and the call runs again with it.');
    }
    this.#answers[place] = answer;
    return answer;
  }

  /** Puts the deferred question on record. */
  async record(): Promise<void> {
    const turn = this.#turn;
    const { callId, name, context } = this.#call;
    const question = this.deferred as Question;
    const requestedAt = Date.now();
    const { approvalTtlMs } = turn.runtime.limits;
    const expiresAt = Number.isFinite(approvalTtlMs) ? requestedAt + (approvalTtlMs as number) : null;
    const wait = { callId, name, question, context, requestedAt, expiresAt, scope: turn.scope };
    const firstGap = this.#answers.findIndex((_, place) => !(place in this.#answers));
    const earlierAnswers = this.#answers.slice(0, firstGap < 0 ? undefined : firstGap);
    await turn.commit({ type: 'question_asked', question: { kind: 'question', ...wait, earlierAnswers } });
    turn.emit({ type: 'question_asked', callId, name, question });
  }

  async #filtered({ question, header, options, ...rest }: Question): Promise<Question> {
    const filter = (text: string) => filterText(this.#turn.runtime, text, { source: 'result', name: this.#call.name });
    return {
      ...rest,
      question: await filter(question),
      ...(header && { header: await filter(header) }),
      ...(options && { options: await Promise.all(options.map(filter)) }),
    };
  }

  async #put(question: Question, signal: AbortSignal): Promise<string | undefined> {
    const turn = this.#turn;
    const { callId, name, sideEffect } = this.#call;
    const { transport } = turn.runtime.options;
    if (turn.isBackground || !transport?.askUser) return defaultTransport.askUser(question, { signal });
    const answer = await untilAborted(transport.askUser(question, { signal, callId, name }), signal);
    if (!isRecord(answer) || answer.defer !== true)
      return untilAborted(filterInput(turn.runtime, String(answer)), signal);
    return turn.canSuspend && !sideEffect ? undefined : defaultTransport.askUser(question, { signal });
  }
}
