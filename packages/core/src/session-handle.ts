import type { EarlierCall } from './audit.ts';
import { filterText } from './filters.ts';
import { copyJson, deepFreeze, type Json } from './json.ts';
import { syntheticMessage } from './messages.ts';
import { setPermissionMode } from './mode.ts';
import type { BackgroundOptions, ExtensionSession } from './ports/extension.ts';
import type { PermissionMode } from './ports/permission-engine.ts';
import type { Runtime } from './runtime.ts';
import { type LoggedCall, parseResult } from './session/call-log.ts';
import { conversationOf } from './session/scopes.ts';
import { offeredTools } from './toolset.ts';
import { untrustedIn, untrustedTools } from './untrusted.ts';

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
    return conversationOf(this.#runtime.journal.state, this.#scope).messages;
  }

  get usage() {
    return this.#runtime.journal.state.usage;
  }

  get permissionMode() {
    return this.#runtime.options.permissionEngine?.mode;
  }

  get untrusted() {
    return untrustedIn(this.#runtime, this.#scope);
  }

  get toolNames(): string[] {
    return [...new Set(offeredTools(this.#runtime, this).map(({ name }) => name))];
  }

  setPermissionMode(mode: PermissionMode): void {
    setPermissionMode(this.#runtime, mode);
  }

  state(name: string): Json | undefined {
    const { extensions } = conversationOf(this.#runtime.journal.state, this.#scope);
    return Object.hasOwn(extensions, name) ? copyJson(extensions[name]) : undefined;
  }

  setState(name: string, value: Json): Promise<void> {
    const scope = this.#scope;
    return this.#runtime.journal.commitAnyTime({ type: 'extension_state', scope, name, value: copyJson(value) });
  }

  async markUntrusted(names: readonly string[]): Promise<void> {
    const known = this.untrusted;
    const untrusted = names.filter((name) => !known.includes(name));
    if (untrusted.length)
      await this.#runtime.journal.commitAnyTime({ type: 'untrusted_seen', scope: this.#scope, untrusted });
  }

  async calls(name: string): Promise<EarlierCall[]> {
    const log = await this.#runtime.journal.calls();
    return log.successesOf(name).map((call) => {
      call.shown ??= this.#toEarlierCall(call);
      return call.shown;
    });
  }

  filterText(text: string, { name }: { name?: string } = {}): Promise<string> {
    return filterText(this.#runtime, text, { source: 'result', name });
  }

  notify(message: string): void {
    this.#runtime.emit({ type: 'notice', message });
  }

  tellModel(text: string, { untrusted }: { untrusted?: readonly string[] } = {}): void {
    const item = { message: syntheticMessage(text), untrusted: untrusted?.length ? [...untrusted] : undefined };
    this.#runtime.inbox = [...this.#runtime.inbox, item];
  }

  spawnBackground(options: BackgroundOptions) {
    return this.#runtime.spawner.spawnBackground(this.#runtime, options, this.#scope);
  }

  #toEarlierCall({
    callId,
    name,
    arguments: args,
    text = '',
    marks,
    endedAt = 0,
    endedSeq = 0,
  }: LoggedCall): EarlierCall {
    const untrusted = marks ? marks.length > 0 : untrustedTools(this.#runtime).includes(name);
    return Object.freeze({
      callId,
      args: deepFreeze(args),
      result: parseResult(text),
      untrusted,
      at: endedAt,
      seq: endedSeq,
    });
  }
}
