import { ConfigError, type Extension, type ExtensionSession, errorMessage, type Tool } from '@reins/core';
import { localPlanFiles, PLAN_PATH, type PlanFileSystem } from './plan-file.ts';
import { PlanHandle, Planning, type PlanSession, STATE_NAME } from './plan-session.ts';
import { planTools } from './plan-tools.ts';

export interface PlanExtensionOptions {
  /** Where the plan is written. Defaults to the local disk. */
  filesystem?: PlanFileSystem;
}

const USAGE = '[show | exit]';
const GUIDANCE = `You are in plan mode: find out what the task needs, and change nothing yet. Reading, searching and shell \
commands that only look are allowed. Every other action is refused, for sub-agents too. When you know what to do, save \
the steps, the files they touch and how you will check the result with plan_save. Then call plan_finalize to ask for \
approval. If the user refuses, revise the plan from what they said.`;

export function planExtension(planSession: PlanSession, { filesystem }: PlanExtensionOptions = {}): Extension {
  if (!(planSession instanceof PlanHandle)) throw new ConfigError('planSession must come from createPlanSession().');
  const conversations = new WeakMap<ExtensionSession, { planning: Planning; tools: Tool[]; started: boolean }>();
  const conversationOf = (session: ExtensionSession) => {
    let conversation = conversations.get(session);
    if (!conversation) {
      const root = planSession.root ?? session.root;
      if (!root) throw new ConfigError('Plan mode needs a root. Give one to createPlanSession or to the agent.');
      const files = filesystem ?? localPlanFiles(root);
      const planning = new Planning(session);
      conversation = { planning, tools: planTools(planning, root, files), started: false };
      conversations.set(session, conversation);
    }
    return conversation;
  };
  const planningOf = (session: ExtensionSession) => conversationOf(session).planning;

  return {
    name: STATE_NAME,
    inherit: 'none',
    tools: (session) => (session.permissionMode === 'plan' ? conversationOf(session).tools : []),
    commands: [
      {
        name: 'plan',
        description: 'Plan first: nothing is changed until you approve.',
        usage: USAGE,
        readOnly: (args) => args.trim() === 'show',
        run: (args, session) => runCommand(planningOf(session), args.trim()),
      },
    ],
    reminder(_turn, session) {
      const { active, draft } = planningOf(session);
      if (!active) return undefined;
      return draft ? `${GUIDANCE} The latest draft, in ${PLAN_PATH}, has the draft_id ${draft.id}.` : GUIDANCE;
    },
    async start(session) {
      await planSession.attach(planningOf(session));
      conversationOf(session).started = true;
    },
    beforeTurn: (_turn, session) => planningOf(session).catchUp(),
    onClear: (session) => planningOf(session).record(),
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
      planSession.detach(planningOf(session));
      await planningOf(session).settled();
    },
  };
}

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
