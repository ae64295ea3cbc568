import { errorMessage, isRecord, type Schema, type Tool, ToolError } from '@reins/core';
import { TOOL_NAMES } from '@reins/node-kit';
import { draftIdOf, PLAN_PATH, type PlanFileSystem, writePlan } from './plan-file.ts';
import type { Planning } from './plan-session.ts';

const LONGEST_PLAN = 100_000;

export function planTools(planning: Planning, root: string, files: PlanFileSystem): Tool[] {
  const save: Tool<{ content: string }> = {
    name: TOOL_NAMES.planSave,
    description: `Saves the whole plan, in Markdown, as ${PLAN_PATH}, and returns its draft_id. It replaces the last draft.`,
    parameters: {
      type: 'object',
      properties: { content: { type: 'string', pattern: '\\S', maxLength: LONGEST_PLAN } },
      required: ['content'],
    },
    sideEffect: true,
    idempotent: true,
    needsApproval: false,
    async execute({ content }) {
      await writePlan(files, root, content).catch((cause) => {
        throw new ToolError(`The plan was not saved: ${errorMessage(cause)}`, { cause });
      });
      const id = await draftIdOf(content);
      await planning.save({ id, content });
      return { draft_id: id, path: PLAN_PATH };
    },
  };

  const finalize: Tool<{ draft_id: string }> = {
    name: TOOL_NAMES.planFinalize,
    description: 'Asks the user to approve the saved plan. Approval ends plan mode; after a refusal, keep planning.',
    parameters: latestDraftSchema(planning),
    needsApproval: true,
    sequential: true,
    preview: () => planning.draft && { kind: 'text', text: planning.draft.content },
    async execute(_args, { allowedBy }) {
      if (allowedBy !== 'approval') throw new ToolError('Only a person can approve a plan, and nobody was asked.');
      await planning.exit();
      return `The user approved the plan. The mode is ${planning.returnTo} again: carry the plan out.`;
    },
  };
  return [save, finalize];
}

/** The id is checked as the arguments are validated, so that nobody is asked to approve a stale draft. */
function latestDraftSchema(planning: Planning): Schema<{ draft_id: string }> {
  const json = () => ({
    type: 'object',
    properties: { draft_id: { type: 'string', description: 'From the latest plan_save.' } },
    required: ['draft_id'],
  });
  const validate = (value: unknown) => {
    const latest = planning.draft?.id;
    if (latest && isRecord(value) && value.draft_id === latest) return { value: { draft_id: latest } };
    const message = latest ? `it is stale; the latest draft is ${latest}` : 'no plan is saved; call plan_save first';
    return { issues: [{ path: ['draft_id'], message }] };
  };
  return { '~standard': { version: 1, vendor: 'reins', validate, jsonSchema: { input: json, output: json } } };
}
