import { isRecord, type PermissionQuery } from '@reins/core';
import { FILE_TOOLS, placesOf } from './files.ts';
import type { Workspace } from './workspace.ts';

type Answer = 'allow' | 'deny';

// An engine can outlive any number of sessions, and nothing tells it when one ends.
const MOST_SESSIONS = 10_000;

/** What people answered "for this session". */
export class SessionAnswers {
  readonly #sessions = new Map<string | undefined, Map<string, Answer>>();
  readonly #workspace: Workspace;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  hasAny({ sessionId }: PermissionQuery): boolean {
    return this.#sessions.has(sessionId);
  }

  async get(call: PermissionQuery): Promise<Answer | undefined> {
    return this.#sessions.get(call.sessionId)?.get(await this.#keyOf(call));
  }

  async set(call: PermissionQuery, answer: Answer): Promise<void> {
    const key = await this.#keyOf(call);
    const answers = this.#sessions.get(call.sessionId) ?? new Map();
    this.#sessions.delete(call.sessionId);
    this.#sessions.set(call.sessionId, answers.set(key, answer));
    if (this.#sessions.size > MOST_SESSIONS) this.#sessions.delete(this.#sessions.keys().next().value);
  }

  async #keyOf(call: PermissionQuery): Promise<string> {
    return JSON.stringify(await this.#thingAsked(call), (_key, value) =>
      isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value,
    );
  }

  async #thingAsked({ name, arguments: args }: PermissionQuery): Promise<unknown[]> {
    const access = FILE_TOOLS.get(name);
    if (access && typeof args[access.argument] === 'string') {
      const places = await placesOf(this.#workspace, args[access.argument]);
      return [access.kind === 'write' ? 'file edit' : name, places.map((place) => place.real)];
    }
    if (name === 'run_shell_command' && typeof args.command === 'string') {
      return [name, args.command.trim(), args.working_directory || '.', Boolean(args.is_background)];
    }
    const url = name === 'web_fetch' ? URL.parse(args.url) : null;
    return [name, url?.host ? `${url.protocol}//${url.host}` : args];
  }
}
