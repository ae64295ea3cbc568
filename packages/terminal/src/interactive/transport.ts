import { type ConfirmRequest, type Decision, defaultTransport, type Transport } from '@reins/core';
import { TOOL_NAMES } from '@reins/node-kit';
import type { EventPrinter } from '../display/event-printer.ts';
import { plural } from '../display/format.ts';
import type { SessionGrants } from '../host.ts';
import { refusalForNeeds } from '../needs.ts';
import { approvalPrompt } from './approvals.ts';
import { type Prompter, yesOrNo } from './prompter.ts';
import { questionPrompt } from './questions.ts';
import type { SessionView } from './view.ts';

interface TransportParts {
  view: SessionView;
  printer: EventPrinter;
  prompter: Prompter;
  user: string | undefined;
  grants(): SessionGrants | undefined;
  /** Whether the person typed this very call, and so has said yes to it already. */
  wasTyped(request: ConfirmRequest): boolean;
}

/** The agent's way to the person at the terminal. Anything but a clear yes is a refusal. */
export function terminalTransport({ view, printer, prompter, user: by, grants, wasTyped }: TransportParts): Transport {
  const { palette } = view;

  async function confirmTool(request: ConfirmRequest): Promise<Decision> {
    const { callId, name, preview } = request;
    const refusal = refusalForNeeds(request);
    if (refusal) {
      printer.explainRefusal(request, refusal.note);
      return refusal;
    }
    if (wasTyped(request)) return { approve: true, by };
    if (name === TOOL_NAMES.planFinalize && preview?.kind === 'text') printer.showPlan(preview.text);
    if (preview?.kind === 'diff') printer.previewed.add(callId);
    const choices = request.canRemember ? await grants()?.choices(request) : undefined;
    const answer = await prompter.ask(await approvalPrompt(request, choices, palette), request.signal);
    if (!answer) return false;
    const { grant, ...decision } = answer;
    if (grant) await grants()?.add(request, grant);
    return { ...decision, by };
  }

  return {
    emit(event) {
      printer.show(event);
      if (event.type === 'model_call_started' || event.type === 'tool_start') view.refresh();
    },
    confirmTool,
    askUser: async (question, options) =>
      (await prompter.ask(questionPrompt(question, palette), options.signal)) ??
      defaultTransport.askUser(question, options),
    async onMaxIterations(count) {
      const question = yesOrNo(`The model has been called ${plural(count, 'time')} in this turn. Go on?`);
      return { action: (await prompter.ask({ ...question, ringsBell: true })) ? 'continue' : 'stop' };
    },
  };
}
