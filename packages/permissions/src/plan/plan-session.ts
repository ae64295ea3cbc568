import { resolve } from 'node:path';
import { ConfigError, type ExtensionSession, isRecord, type PermissionMode } from '@reins/core';

/** A host's handle on plan mode. It acts on the agent that was last started with it. */
export interface PlanSession {
  /** The folder under which the plan is saved. `undefined` means the agent's own root. */
  readonly root: string | undefined;
  /** Whether plan mode is on. */
  readonly active: boolean;
  /** The last saved draft of the plan being made, or of the one that was approved. */
  readonly draft: PlanDraft | undefined;
  /** Turns plan mode on. If the agent has not started yet, this takes effect before its first turn. */
  enter(): Promise<void>;
  /** Restores the earlier mode, and approves nothing. */
  exit(): Promise<void>;
}

/** One saved version of a plan. */
export type PlanDraft = {
  /** The id that `plan_finalize` must name. */
  id: string;
  /** The plan, in Markdown. */
  content: string;
};

/**
 * Journalled under the extension's name. `readOnly` says that the plan began in that mode. It needs no new version:
 * an older reader would take that for no plan at all, and allow writes.
 */
type PlanState = { version: 1; active: boolean; draft: PlanDraft | null; readOnly?: true };

export const STATE_NAME = 'plan';

/** Plan mode in one conversation. The engine's mode is the truth, and the journal follows it. */
export class Planning {
  readonly #session: ExtensionSession;
  #returnTo: PermissionMode = 'workspace-write';
  /** What this process last knew the journal to say. */
  #journalledActive = false;
  /** A change of mode does not wait for the journal, so its entry may still be on the way. */
  #recording: Promise<unknown> = Promise.resolve();

  constructor(session: ExtensionSession) {
    this.#session = session;
  }

  get active(): boolean {
    return this.#session.permissionMode === 'plan';
  }

  get returnTo(): PermissionMode {
    return this.#returnTo;
  }

  get draft(): PlanDraft | undefined {
    return this.#stored?.draft ?? undefined;
  }

  get #stored(): PlanState | undefined {
    const state = this.#session.state(STATE_NAME);
    return isRecord(state) && state.version === 1 ? (state as PlanState) : undefined;
  }

  noteMode(mode: PermissionMode | undefined): void {
    if (mode && mode !== 'plan') this.#returnTo = mode;
  }

  /** Takes up a plan that another process left open. It ends in this process's mode, unless it began in `read-only`. */
  async catchUp(): Promise<void> {
    await this.settled();
    const isNews = this.#stored?.active && !this.#journalledActive;
    await (isNews ? this.enter() : this.record());
  }

  async enter(): Promise<void> {
    if (!this.#session.permissionMode) {
      throw new ConfigError('Plan mode needs a permission engine with modes. Set permissionMode or permissionEngine.');
    }
    this.noteMode(this.#session.permissionMode);
    if (!this.active) this.#session.setPermissionMode('plan');
    if (this.#stored?.active && this.#stored.readOnly) this.#returnTo = 'read-only';
    await this.record();
  }

  async exit(): Promise<void> {
    if (this.active) this.#session.setPermissionMode(this.#returnTo);
    await this.record();
  }

  /** Journals the mode if it has changed. A new round of planning starts with no draft. */
  record(): Promise<void> {
    this.noteMode(this.#session.permissionMode);
    const recorded = this.#recording.then(async () => {
      const { active } = this;
      if (active !== (this.#stored?.active ?? false)) await this.#store(active ? undefined : this.draft);
      this.#journalledActive = active;
    });
    this.#recording = recorded.catch(() => {});
    return recorded;
  }

  async settled(): Promise<void> {
    await this.#recording;
  }

  save(draft: PlanDraft): Promise<void> {
    return this.#store(draft);
  }

  #store(draft: PlanDraft | undefined): Promise<void> {
    const state: PlanState = { version: 1, active: this.active, draft: draft ?? null };
    if (this.active && this.#returnTo === 'read-only') state.readOnly = true;
    return this.#session.setState(STATE_NAME, state);
  }
}

export class PlanHandle implements PlanSession {
  readonly root: string | undefined;
  #planning: Planning | undefined;
  #entersOnStart = false;

  constructor(root: string | undefined) {
    this.root = root && resolve(root);
  }

  get active(): boolean {
    return this.#planning?.active ?? this.#entersOnStart;
  }

  get draft(): PlanDraft | undefined {
    return this.#planning?.draft;
  }

  async enter(): Promise<void> {
    if (this.#planning) await this.#planning.enter();
    else this.#entersOnStart = true;
  }

  async exit(): Promise<void> {
    this.#entersOnStart = false;
    await this.#planning?.exit();
  }

  async attach(planning: Planning): Promise<void> {
    await (this.#entersOnStart ? planning.enter() : planning.catchUp());
    this.#entersOnStart = false;
    this.#planning = planning;
  }

  detach(planning: Planning): void {
    if (this.#planning === planning) this.#planning = undefined;
  }
}

/** Makes the handle that `planExtension` and `createAgent` take, with which a host enters and leaves plan mode. */
export function createPlanSession({
  root,
}: {
  /** The folder under which the plan is saved. Default: the agent's own root. */
  root?: string;
} = {}): PlanSession {
  if (root !== undefined && (typeof root !== 'string' || !root))
    throw new ConfigError("createPlanSession's root must be a path.");
  return new PlanHandle(root);
}
