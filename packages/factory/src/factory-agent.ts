import {
  Agent,
  type AgentOptions,
  ConfigError,
  type Extension,
  type ExtensionSession,
  type Tool,
  type Untyped,
} from '@reins/core';
import type { ReplayConfig, ReplayRecorder } from '@reins/observability';
import { checkValues, MODEL_RULES, refuseReservedName } from './check-options.ts';
import { readProjectSettings } from './discovery/project-settings.ts';
import { createLlmClient, modelOptionsOf } from './llm-client.ts';
import type { ModelOptions, ProviderOptions } from './options.ts';
import type { Site } from './site.ts';

/** What the agent's own extension shares with it. */
interface Wiring {
  session?: ExtensionSession;
  /** A provider switch that is loading its adapter. A turn waits for it, whether or not the caller did. */
  switching?: Promise<unknown>;
}

/** An agent that knows how it was built, so that it can change its model and close what was opened for it. */
export class FactoryAgent<Context = Untyped> extends Agent<Context> {
  readonly #site: Site;
  readonly #wiring: Wiring;
  readonly #extensions: Extension[];
  #modelOptions: Partial<ModelOptions>;
  #recorder: ReplayRecorder | undefined;
  #closed: Promise<void> | undefined;

  /** @internal */
  constructor(options: AgentOptions<Context>, site: Site, modelOptions: Partial<ModelOptions>) {
    const wiring: Wiring = {};
    const own: Extension = {
      name: 'factory',
      start(session) {
        wiring.session = session;
      },
      beforeTurn: () => wiring.switching?.then(() => {}),
    };
    const extensions = [own, ...(options.extensions ?? [])];
    super({ ...options, extensions });
    this.#site = site;
    this.#wiring = wiring;
    this.#extensions = extensions;
    this.#modelOptions = modelOptions;
  }

  /** Another model on the same endpoint. The conversation is kept. */
  setModel(model: string): void {
    if (!this.llmClient.derive)
      throw new ConfigError("This agent's llmClient cannot change its model. Use setLlmClient().");
    this.setLlmClient(model === this.llmClient.model ? this.llmClient : this.llmClient.derive({ model }));
  }

  /** What is left out stays as it is, except that a key never follows to another endpoint. */
  async setProvider(provider: Partial<ProviderOptions>): Promise<void> {
    // Were a misspelt baseUrl passed over, the new key would go to the old endpoint.
    checkValues(provider, MODEL_RULES);
    const switching = Promise.resolve(this.#wiring.switching).then(() =>
      this.#switchProvider(modelOptionsOf(provider)),
    );
    this.#wiring.switching = switching.catch(() => {});
    await switching;
  }

  /** The recording's path, or `null` when replay is not enabled. */
  startReplay(): string | null {
    return this.#recorder?.startRecording(this.sessionId) ?? null;
  }

  /** Reads the `replay` block of `.reins/settings.json` again. It starts no recording. */
  async reloadReplayConfig(): Promise<ReplayConfig> {
    const { root, reporter } = this.#site;
    const { replay } = await readProjectSettings(root, (message) => reporter.warn(message));
    await this.configureReplay(replay);
    return replay;
  }

  /** @internal */
  async configureReplay(config: ReplayConfig): Promise<void> {
    const { createReplayRecorder } = await import('@reins/observability');
    if (this.#recorder) return this.#recorder.configure(config);
    this.#recorder = createReplayRecorder({ root: this.#site.root, config, logger: this.#site.logger });
    this.#extensions.push(this.#recorder);
    if (this.#wiring.session) await this.#recorder.start?.(this.#wiring.session);
  }

  override addTool(tool: Tool<Untyped, Context>): void {
    refuseReservedName(tool);
    super.addTool(tool);
  }

  /** Also closes what the factory opened, and never what was injected. */
  override close(): Promise<void> {
    this.#closed ??= super.close().finally(this.#site.closeOwned);
    return this.#closed;
  }

  async #switchProvider(provider: Partial<ModelOptions>): Promise<void> {
    const current = this.#modelOptions;
    const formatOf = ({ apiFormat = 'openai-completions' }) => apiFormat;
    const next = { ...current, model: this.llmClient.model, ...provider };
    if (next.baseUrl !== current.baseUrl && provider.apiKey === undefined)
      throw new ConfigError('A new baseUrl needs its own apiKey.');
    if (next.baseUrl !== current.baseUrl || formatOf(next) !== formatOf(current)) next.promptCache = 'off';
    const { env, logger, modelKeys } = this.#site;
    this.setLlmClient(await createLlmClient({ ...next, env, logger }));
    this.#modelOptions = next;
    if (next.apiKey && !modelKeys.includes(next.apiKey)) modelKeys.push(next.apiKey);
  }
}
