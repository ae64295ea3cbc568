import { ConfigError, type Extension, type ExtensionSession, errorMessage, type Tool } from '@reins/core';
import { localPlanFiles, PLAN_PATH, type PlanFileSystem } from './plan-file.ts';
import { PlanHandle, Planning, type PlanSession, STATE_NAME } from './plan-session.ts';
import { planTools } from './plan-tools.ts';

/** The options of `planExtension`. */
export interface PlanExtensionOptions {
  /** The disk that the plan is written to. Default: the local one. */
  filesystem?: PlanFileSystem;
}

const NO_TOOLS: readonly Tool[] = [];
const USAGE = '[show | exit]';
const GUIDANCE = `You are in plan mode: find out what the task needs, and change nothing yet. Reading, searching and shell \
commands that only look are allowed. Every other action is refused, for sub-agents too. When you know what to do, save \
the steps, the files they touch and how you will check the result with plan_save. Then call plan_finalize to ask for \
approval. If the user refuses, revise the plan from what they said.`;

interface Conversation {
  planning: Planning;
  /** Made when plan mode is first entered. */
  tools?: Tool[];
  started: boolean;
}

/**
 * Gives an agent plan mode: `/plan`, and in that mode the two plan tools and guidance for the model.
 * Without a `planSession`, any number of agents can share it.
 */
export function planExtension(planSession?: PlanSession, { filesystem }: PlanExtensionOptions = {}): Extension {
  if (planSession !== undefined && !(planSession instanceof PlanHandle))
    throw new ConfigError('planSession must come from createPlanSession().');
  const conversations = new WeakMap<ExtensionSession, Conversation>();
  const conversationOf = (session: ExtensionSession) => {
    let conversation = conversations.get(session);
    if (!conversation) {
      rootOf(planSession, session);
      conversation = { planning: new Planning(session), started: false };
      conversations.set(session, conversation);
    }
    return conversation;
  };

  return {
    name: STATE_NAME,
    inherit: 'none',
    tools(session) {
      if (session.permissionMode !== 'plan') return NO_TOOLS;
      const conversation = conversationOf(session);
      const root = rootOf(planSession, session);
      conversation.tools ??= planTools(conversation.planning, root, filesystem ?? localPlanFiles(root));
      return conversation.tools;
    },
    commands: [
      {
        name: 'plan',
        description: 'Plan first: nothing is changed until you approve.',
        usage: USAGE,
        readOnly: isShow,
        run: (args, session) => runCommand(conversationOf(session).planning, args.trim()),
      },
    ],
    storeReminder: true,
    reminder(_turn, session) {
      const { active, draft } = conversationOf(session).planning;
      if (!active) return undefined;
      return draft ? `${GUIDANCE} The latest draft, in ${PLAN_PATH}, has the draft_id ${draft.id}.` : GUIDANCE;
    },
    async start(session) {
      const conversation = conversationOf(session);
      await (planSession ? planSession.attach(conversation.planning) : conversation.planning.catchUp());
      conversation.started = true;
    },
    beforeTurn: (_turn, session) => conversationOf(session).planning.catchUp(),
    onClear: (session) => conversationOf(session).planning.record(),
    onEvent(event, session) {
      if (event.type !== 'mode_changed') return;
      const { planning, started } = conversationOf(session);
      planning.noteMode(event.previousMode);
      if (!started) return;
      planning
        .record()
        .catch((error) => session.logger.warn('Plan mode was not journalled.', { error: errorMessage(error) }));
    },
    async close(session) {
      const { planning } = conversationOf(session);
      planSession?.detach(planning);
      await planning.settled();
    },
  };
}

function rootOf(planSession: PlanSession | undefined, session: ExtensionSession): string {
  const root = planSession?.root ?? session.root;
  if (!root) throw new ConfigError('Plan mode needs a root. Give one to createPlanSession or to the agent.');
  return root;
}

const isShow = (args: string) => args.trim() === 'show';

async function runCommand(planning: Planning, args: string): Promise<string> {
  switch (args) {
    case '':
      await planning.enter();
      return 'Plan mode is on: nothing is changed until you approve a plan. Say what you want done, or leave with /plan exit.';
    case 'show':
      return planning.draft?.content ?? 'No plan has been saved.';
    case 'exit':
      if (!planning.active) return 'Plan mode is not on.';
      await planning.exit();
      return `Plan mode is off, and the mode is ${planning.returnTo} again.`;
    default:
      return `Usage: /plan ${USAGE}`;
  }
}
