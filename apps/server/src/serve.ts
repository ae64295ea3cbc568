import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import { ConfigError, errorMessage } from '@reins/core';
import { createLlmClient, discoverSettings } from '@reins/factory';
import { bearerTokens, createAgentServer, issueToken } from '@reins/http';
import type { Arguments } from './arguments.ts';
import { DEMO_NOTICE, demoClient } from './demo.ts';
import { logger } from './logger.ts';
import { openStorage } from './storage.ts';
import { type SharedOptions, tenantAgents } from './tenants.ts';

/** Longer than the idle timeout of the usual load balancers, which would otherwise reuse a closed connection. */
const KEEP_ALIVE_MS = 75_000;
const BACKLOG = 4096;
const LAST_REPLIES_MS = 2000;
const CLOSE_POLL_MS = 20;

/** The data folder stands in for the home folder, so the operator's personal settings are never read. */
async function discoverShared({ data, demo }: Arguments): Promise<SharedOptions> {
  const places = { workingDirectory: data, home: data, trustProject: false, envFile: false };
  const found = await discoverSettings({ ...places, llmClient: demo ? demoClient : undefined });
  for (const warning of found.warnings) logger.warn(warning);
  if (!found.modelConfigured) {
    throw new ConfigError(`No model is configured: set ${found.missing.join(', ')}, or try --demo, which needs none.`);
  }
  const window = found.settings.find(({ name }) => name === 'maxContextTokens');
  return {
    llmClient: demo ? demoClient : await createLlmClient({ ...found.modelOptions, logger }),
    maxContextTokens: window && Number(window.value),
    rules: found.rules,
  };
}

async function listen(listener: Server, { host, port }: Arguments): Promise<string> {
  await once(listener.listen({ host, port, backlog: BACKLOG }), 'listening').catch((cause) => {
    throw new ConfigError(`Cannot listen: ${errorMessage(cause)}. Choose another --port or --host.`, { cause });
  });
  return `http://${isIPv6(host) ? `[${host}]` : host}:${(listener.address() as AddressInfo).port}`;
}

/** Waits and streams have just been ended, and their last bytes are on the way. */
async function stopListening(listener: Server): Promise<void> {
  const closed = new Promise((resolve) => listener.close(resolve));
  const poll = setInterval(() => listener.closeIdleConnections(), CLOSE_POLL_MS);
  await Promise.race([closed, sleep(LAST_REPLIES_MS, undefined, { ref: false })]);
  clearInterval(poll);
  listener.closeAllConnections();
}

/** Serves until SIGTERM or SIGINT, and then drains. */
export async function serve(args: Arguments): Promise<void> {
  const shared = await discoverShared(args);
  const storage = await openStorage(args);
  const listener = createServer({ keepAliveTimeout: KEEP_ALIVE_MS });
  const { promise: signalled, resolve: onSignal } = Promise.withResolvers();
  try {
    const openAgent = await tenantAgents(args, storage, shared);
    const banner = args.demo ? DEMO_NOTICE : undefined;
    // Listening comes first: a second copy that cannot have its port must not take up any run.
    const url = await listen(listener, args);
    const starting = createAgentServer({
      backend: storage,
      ...bearerTokens(storage.tokens),
      openAgent,
      limits: args.limits,
      banner,
      logger,
    });
    listener.on(
      'request',
      getRequestListener(async (request) => (await starting).app.fetch(request)),
    );
    const server = await starting;
    // A terminal and a wrapper such as npm may each send the signal, so a second one does not cut the drain short.
    process.on('SIGTERM', onSignal).on('SIGINT', onSignal);

    const demo = args.demo && (await issueToken(storage.tokens, { tenant: 'demo', user: 'demo' }));
    console.log(`Reins is listening on ${url}${demo ? `\nToken: ${demo.token}\n${DEMO_NOTICE}` : ''}`);
    await signalled;
    await server.close({ drainMs: args.drainMs });
  } finally {
    await stopListening(listener);
    await storage.close();
    process.off('SIGTERM', onSignal).off('SIGINT', onSignal);
  }
}
