import type { Untyped } from '@reins/core';
import { checkOptions } from './check-options.ts';
import { FactoryAgent } from './factory-agent.ts';
import { createLlmClient, modelOptionsOf } from './llm-client.ts';
import type { CreateAgentOptions } from './options.ts';
import { buildEngine, buildExtensions, buildInstructions } from './parts.ts';
import { onSite, type Site } from './site.ts';

/** An agent with Reins's default parts. It reads no setting from the environment. */
export async function createAgent<Context = Untyped>(
  options: CreateAgentOptions<Context>,
): Promise<FactoryAgent<Context>> {
  checkOptions(options, 'createAgent');
  return onSite(options, (site) => assemble(options, site));
}

export async function assemble<Context>(
  options: CreateAgentOptions<Context>,
  site: Site,
): Promise<FactoryAgent<Context>> {
  const { root, env, logger } = site;
  const { transport, maxContextTokens, compactionController, authorize, commands, sessionStore, sessionId, limits } =
    options;
  const modelOptions = modelOptionsOf(options);
  const agent = new FactoryAgent(
    {
      root,
      logger,
      transport,
      maxContextTokens,
      compactionController,
      authorize,
      askUnlessAllowed: options.askUnlessAllowed,
      commands,
      sessionStore,
      sessionId,
      limits,
      tools: options.extraTools,
      llmClient: options.llmClient ?? (await createLlmClient({ ...modelOptions, env, logger })),
      permissionEngine: options.permissionEngine ?? (options.permissionMode && (await buildEngine(options, site))),
      instructions: await buildInstructions(options, site),
      extensions: [...(await buildExtensions(options, site)), ...(options.extensions ?? [])],
    },
    site,
    modelOptions,
  );
  if (options.replayConfig) await agent.configureReplay(options.replayConfig);
  return agent;
}
