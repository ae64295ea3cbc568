import { once } from 'node:events';
import { defaultTransport, errorMessage, type RunResult, type Transport } from '@reins/core';
import { describeEnding } from '../display/ending.ts';
import { oneLine, plural } from '../display/format.ts';
import { inert } from '../display/inert.ts';
import { Narrator } from '../display/narrator.ts';
import type { View } from '../display/view.ts';
import { closeOpened, type HostOptions, type OpenedAgent } from '../host.ts';
import { findCommand, parseCommand } from './commands/index.ts';
import { greeting } from './greeting.ts';
import { type Prompt, Prompter, yesOrNo } from './prompter.ts';
import { approvalPrompt, questionPrompt } from './questions.ts';
import { MessageQueue } from './queue.ts';

export interface SessionView extends View {
  /** Shows a line that is being acted on. */
  echo(line: string, options: { queued: boolean }): void;
  showPrompt(prompt: Prompt | undefined): void;
  /** The session has become busy or idle, or its figures have changed. */
  refresh(): void;
}

interface Work {
  label: string;
  startedAt: number;
  stopper: AbortController;
  done: Promise<void>;
}

/** The agent turned the message away without reading it. */
const NOT_TAKEN = new Set(['cleanup_pending', 'session_conflict', 'approval_pending']);

/** What a line of input does, whichever view it was typed into. It does one piece of work at a time. */
export class Session {
  readonly queue = new MessageQueue();
  readonly prompter: Prompter;
  readonly narrator: Narrator;
  root: string;
  #opened: OpenedAgent | undefined;
  #work: Work | undefined;
  #leaving = false;
  readonly #exit = Promise.withResolvers<number>();
  readonly #host: HostOptions;
  readonly #view: SessionView;

  constructor(host: HostOptions, view: SessionView) {
    this.#host = host;
    this.#view = view;
    this.root = host.root;
    this.narrator = new Narrator(view);
    this.prompter = new Prompter((prompt) => view.showPrompt(prompt));
  }

  get opened(): OpenedAgent {
    if (!this.#opened) throw new Error('The session has not started.');
    return this.#opened;
  }

  get agent() {
    return this.opened.agent;
  }

  /** What is going on, unless the session is idle. */
  get activity(): { phase: string; elapsedMs: number } | undefined {
    if (!this.#work) return undefined;
    const { label, startedAt, stopper } = this.#work;
    const phase = this.prompter.current ? 'waiting for you' : this.narrator.phase || label;
    return { phase: stopper.signal.aborted ? 'stopping' : phase, elapsedMs: performance.now() - startedAt };
  }

  /** Resolves to the exit code, once the agent has closed. */
  get finished(): Promise<number> {
    return this.#exit.promise;
  }

  get leaving(): boolean {
    return this.#leaving;
  }

  /** Rejects when the agent cannot be opened. */
  async start(): Promise<void> {
    this.#opened = await this.#open(this.root);
    this.#view.print(await greeting(this, this.#view.palette));
  }

  /** The old agent stays as it was unless the new one opens. */
  async switchTo(root: string, signal: AbortSignal): Promise<void> {
    const next = await this.#open(root, signal);
    if (signal.aborted) return closeOpened(next);
    const previous = this.opened;
    this.#opened = next;
    this.root = root;
    this.narrator.calls.clear();
    await closeOpened(previous).catch((error) => this.#fail(error));
    this.#view.print(await greeting(this, this.#view.palette));
  }

  /** Resolves when the line has been dealt with. Work that it started may still be running. */
  async submit(input: string): Promise<void> {
    const line = input.trim();
    if (!line || this.#leaving) return;
    try {
      const command = parseCommand(line);
      if (command) await this.#command(line, command);
      else if (!this.prompter.answer(line)) this.#message(line.replace(/^\/\//, '/'));
    } catch (error) {
      this.#fail(error);
    }
    this.#view.refresh();
  }

  /** Whether a line would be refused, or would cut the run short, if it were submitted during one. */
  mustWait(line: string): boolean {
    const parsed = parseCommand(line.trim());
    if (!parsed) return false;
    const command = findCommand(this, parsed.name);
    return Boolean(command?.leaves) || command?.duringRun(parsed.args) === false;
  }

  /** Resolves when there is nothing to do, the queue included. */
  async idle(): Promise<void> {
    while (this.#work) await this.#work.done;
  }

  /** Cancels the work in hand, and waits for its cleanup. */
  async stop(): Promise<void> {
    const work = this.#work;
    if (!work) return;
    work.stopper.abort();
    this.#view.refresh();
    const cancelled = this.agent.cancel().catch((error) => this.#fail(error));
    this.prompter.withdrawAll();
    await Promise.all([cancelled, work.done]);
  }

  async leave(code: number): Promise<void> {
    if (this.#leaving) return;
    this.#leaving = true;
    await this.stop();
    try {
      const { writes } = await this.agent.pending();
      for (const write of writes) {
        this.#warn(`Check whether this write took effect: ${write.name} ${JSON.stringify(write.arguments)}`);
      }
      for (const message of this.queue.messages) this.#warn(`Never sent: ${oneLine(message)}`);
    } catch (error) {
      this.#fail(error);
    }
    await closeOpened(this.opened).catch((error) => this.#fail(error));
    this.#exit.resolve(code);
  }

  /** Starts the next queued message, unless the session is busy or the queue is paused. */
  advance(): void {
    const text = this.#work || this.#leaving ? undefined : this.queue.take();
    if (text !== undefined) this.#startTurn(text, { queued: true });
  }

  async #open(root: string, signal?: AbortSignal): Promise<OpenedAgent> {
    const opened = await this.#host.open({
      root,
      transport: this.#transport(),
      warn: (message) => this.#warn(message),
      confirm: signal && ((question) => this.prompter.ask(yesOrNo(inert(question)), signal)),
    });
    try {
      await opened.agent.load();
    } catch (error) {
      await closeOpened(opened);
      throw error;
    }
    return opened;
  }

  #transport(): Transport {
    const { prompter, narrator } = this;
    const { palette } = this.#view;
    return {
      emit: (event) => {
        narrator.tell(event);
        if (event.type === 'model_call_started' || event.type === 'tool_start') this.#view.refresh();
      },
      confirmTool: async (request) =>
        (await prompter.ask(await approvalPrompt(request, palette), request.signal)) ?? false,
      askUser: async (question, options) =>
        (await prompter.ask(questionPrompt(question, palette), options.signal)) ??
        defaultTransport.askUser(question, options),
      onMaxIterations: async (count) => {
        const goOn = await prompter.ask(
          yesOrNo(`The model has been called ${plural(count, 'time')} in this turn. Go on?`),
        );
        return { action: goOn ? 'continue' : 'stop' };
      },
    };
  }

  #message(text: string): void {
    if (!this.#work) {
      this.#startTurn(text, { queued: false });
      return;
    }
    this.queue.add(text);
    const reminder = this.prompter.current ? ' The question above still needs one of its answers.' : '';
    this.#view.print(this.#view.palette.dim(`Queued (${this.queue.messages.length}): ${oneLine(text, 50)}${reminder}`));
  }

  #startTurn(text: string, source: { queued: boolean }): void {
    this.#view.echo(inert(text), source);
    this.#begin('starting', async (signal) => {
      const result = await this.agent.run(text, { context: this.#host.context, signal });
      if (source.queued && NOT_TAKEN.has(result.reason)) this.queue.putBack(text);
      this.#report(result);
      return result.status === 'completed';
    });
  }

  async #command(line: string, { name, args }: { name: string; args: string }): Promise<void> {
    this.#view.echo(inert(line), { queued: false });
    const command = findCommand(this, name);
    if (!command) {
      throw new Error(
        `There is no command /${name}. /help lists them. To send text that starts with /, start it with //.`,
      );
    }
    const run = async (signal: AbortSignal) => {
      const text = await command.run({ session: this, args, signal });
      if (text) this.#view.print(command.styled ? text : inert(text));
      return true;
    };
    if (command.duringRun(args)) await run(new AbortController().signal);
    else if (this.#work) throw new Error(`/${name} cannot run now, and commands are not queued. Wait, or /stop first.`);
    else this.#begin(`running /${name}`, (signal) => Promise.race([run(signal), this.#abandonOn(signal)]));
  }

  /** A project's command takes no signal, and one that hangs must not take the terminal with it. */
  async #abandonOn(signal: AbortSignal): Promise<boolean> {
    if (!signal.aborted) await once(signal, 'abort');
    await this.agent.cancel();
    this.#warn('Stopped.');
    return false;
  }

  /** `task` resolves to whether the queue may go on. */
  #begin(label: string, task: (signal: AbortSignal) => Promise<boolean>): void {
    const stopper = new AbortController();
    const done = Promise.resolve(stopper.signal)
      .then(task)
      .catch((error) => {
        if (!stopper.signal.aborted) this.#fail(error);
        return false;
      })
      .then((succeeded) => this.#finish(succeeded && !stopper.signal.aborted));
    this.#work = { label, startedAt: performance.now(), stopper, done };
    this.#view.refresh();
  }

  #finish(succeeded: boolean): void {
    this.#work = undefined;
    this.narrator.phase = '';
    this.prompter.withdrawAll();
    if (!succeeded) this.queue.pause();
    if (this.queue.paused && !this.#leaving) {
      const waiting = plural(this.queue.messages.length, 'message');
      this.#warn(`The queue is paused, with ${waiting}. /next goes on, /queue shows it, /drop all empties it.`);
    }
    this.advance();
    this.#view.refresh();
  }

  #report(result: RunResult): void {
    const { status, cleanupComplete, pendingWrites } = result;
    if (status === 'cancelled') this.#warn('Stopped.');
    else if (status === 'suspended') this.#warn('This session waits for an approval from elsewhere. /stop voids it.');
    else if (status !== 'completed') this.#fail(describeEnding(result));
    if (!cleanupComplete) this.#warn('A tool has not stopped yet. No new turn starts until it does.');
    if (pendingWrites.length) {
      this.#warn(
        `The outcome of ${plural(pendingWrites.length, 'write')} is unknown. Check it, then settle it: /writes.`,
      );
    }
  }

  #warn(message: string): void {
    this.#view.print(this.#view.palette.yellow(inert(message)));
  }

  #fail(error: unknown): void {
    this.#view.print(this.#view.palette.red(inert(errorMessage(error))));
  }
}
