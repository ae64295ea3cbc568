import { copyJson, type Json } from './json.ts';
import { spawnBackground } from './loop/spawn.ts';
import { syntheticMessage } from './messages.ts';
import type { BackgroundOptions, ExtensionSession } from './ports/extension.ts';
import type { PermissionMode } from './ports/permission-engine.ts';
import type { Runtime } from './runtime.ts';
import type { Conversation } from './session/entries.ts';
import { emptyConversation } from './session/fold.ts';

export function conversationOf({ journal: { state } }: Runtime, scope: string | undefined): Conversation {
  return scope ? (state.children[scope] ?? emptyConversation()) : state.main;
}

export class SessionHandle implements ExtensionSession {
  readonly #runtime: Runtime;
  readonly #scope: string | undefined;

  constructor(runtime: Runtime, scope?: string) {
    this.#runtime = runtime;
    this.#scope = scope;
  }

  get sessionId() {
    return this.#runtime.journal.sessionId;
  }

  get root() {
    return this.#runtime.options.root;
  }

  get logger() {
    return this.#runtime.logger;
  }

  get isChild() {
    return this.#scope !== undefined;
  }

  get messages() {
    return conversationOf(this.#runtime, this.#scope).messages;
  }

  get usage() {
    return this.#runtime.journal.state.usage;
  }

  get permissionMode() {
    return this.#runtime.options.permissionEngine?.mode;
  }

  setPermissionMode(mode: PermissionMode): void {
    this.#runtime.setPermissionMode(mode);
  }

  state(name: string): Json | undefined {
    const { extensions } = conversationOf(this.#runtime, this.#scope);
    return Object.hasOwn(extensions, name) ? copyJson(extensions[name]) : undefined;
  }

  setState(name: string, value: Json): Promise<void> {
    const { journal } = this.#runtime;
    const entry = { type: 'extension_state', scope: this.#scope, name, value: copyJson(value) } as const;
    return journal.isHeld ? journal.commit(entry) : journal.holding(() => journal.commit(entry));
  }

  notify(message: string): void {
    this.#runtime.emit({ type: 'notice', message });
  }

  tellModel(text: string): void {
    this.#runtime.inbox = [...this.#runtime.inbox, syntheticMessage(text)];
  }

  spawnBackground(options: BackgroundOptions) {
    return spawnBackground(this.#runtime, options);
  }
}
