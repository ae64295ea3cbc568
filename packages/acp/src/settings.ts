import type { SessionConfigOption, SessionMode, SessionModeState } from '@agentclientprotocol/sdk';
import type { Agent, Awaitable, PermissionMode } from '@reins/core';
import { AcpError } from './errors.ts';

/** An agent that an editor can drive. */
export type EditorAgent = Agent & {
  /** Switches the model. The factory's agents have it, and a bare one switches through its client's `derive`. */
  setModel?(model: string): Awaitable<unknown>;
};

const MODES: (SessionMode & { id: PermissionMode })[] = [
  { id: 'read-only', name: 'Read only', description: 'Changes nothing.' },
  {
    id: 'workspace-write',
    name: 'Workspace write',
    description: 'Edits files in the project, and asks before the rest.',
  },
  { id: 'full-access', name: 'Full access', description: 'Runs whatever no rule denies or asks about.' },
  { id: 'plan', name: 'Plan', description: 'Investigates, and writes a plan for you to approve.' },
];

const CREDENTIAL = /key|token|secret|password|credential|auth|url|provider/i;

/** What an editor may change about a session: its mode and its model. */
export class SessionSettings {
  readonly #agent: EditorAgent;
  readonly #modelsUsed = new Set<string>();

  constructor(agent: EditorAgent) {
    this.#agent = agent;
  }

  get modes(): SessionModeState | undefined {
    const currentModeId = this.#agent.permissionMode;
    return currentModeId && { currentModeId, availableModes: MODES };
  }

  /** An editor that understands these shows them in place of `modes`, so the mode is one of them. */
  get configOptions(): SessionConfigOption[] {
    const { permissionMode, llmClient } = this.#agent;
    const models = [...this.#modelsUsed.add(llmClient.model)].map((name) => ({ value: name, name }));
    const model: SessionConfigOption = {
      id: 'model',
      name: 'Model',
      category: 'model',
      type: 'select',
      currentValue: llmClient.model,
      options: models,
    };
    if (!permissionMode) return [model];
    const modes = MODES.map(({ id, name, description }) => ({ value: id, name, description }));
    return [
      model,
      { id: 'mode', name: 'Mode', category: 'mode', type: 'select', currentValue: permissionMode, options: modes },
    ];
  }

  setMode(modeId: unknown): void {
    if (!this.modes) throw new AcpError('invalidParams', 'This agent has no permission modes.');
    const mode = MODES.find(({ id }) => id === modeId);
    if (!mode)
      throw new AcpError('invalidParams', `There is no mode "${modeId}". Use ${MODES.map(({ id }) => id).join(', ')}.`);
    this.#agent.setPermissionMode(mode.id);
  }

  async setOption(configId: string, value: unknown): Promise<void> {
    if (configId === 'mode') return this.setMode(value);
    if (configId === 'model') return this.#setModel(value);
    const message = CREDENTIAL.test(configId)
      ? "Credentials and endpoints cannot be set from an editor. Put them in the agent's environment or .env."
      : 'The options are model and mode.';
    throw new AcpError('invalidParams', message);
  }

  async #setModel(model: unknown): Promise<void> {
    const agent = this.#agent;
    if (typeof model !== 'string' || !model.trim())
      throw new AcpError('invalidParams', "The value must be a model's name.");
    if (agent.setModel) await agent.setModel(model);
    else if (agent.llmClient.derive) agent.setLlmClient(agent.llmClient.derive({ model }));
    else throw new AcpError('invalidParams', "This agent's model cannot be changed.");
  }
}
