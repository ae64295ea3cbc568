import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { errorMessage, type Logger, silentLogger } from '@reins/core';
import type { Environment } from '@reins/node-kit';
import type { CreateAgentOptions } from './options.ts';

export interface Places {
  root: string;
  home: string;
  env: Environment;
}

/** Where an agent is being built, and what has been opened for it. */
export interface Site extends Places {
  logger: Logger;
  /** For parts that read configuration: their warnings reach `onWarning` too. */
  reporter: Logger;
  /** The model keys in use, which no child process may inherit. */
  modelKeys: string[];
  /** Makes the agent the owner of something that the factory opened. */
  own<Resource extends { close(): unknown }>(resource: Resource): Resource;
  closeOwned(): Promise<void>;
}

export function placesOf({ workingDirectory, home = homedir(), env = process.env }: CreateAgentOptions): Places {
  return { root: resolve(workingDirectory), home: resolve(home), env };
}

export function statePath(folder: string, name: string): string {
  return join(folder, '.reins', name);
}

/** If `build` fails, whatever was opened on the way is closed. */
export async function onSite<T>(options: CreateAgentOptions, build: (site: Site) => Promise<T>): Promise<T> {
  const places = placesOf(options);
  const owned: { close(): unknown }[] = [];
  const own: Site['own'] = (resource) => {
    owned.push(resource);
    return resource;
  };
  const defaultLogger = async () => {
    const { fileLogger } = await import('@reins/observability');
    return own(fileLogger({ path: statePath(places.root, 'reins.log') }));
  };
  const logger = options.logger ?? (options.llmClient ? silentLogger : await defaultLogger());
  const site: Site = {
    ...places,
    logger,
    reporter: options.onWarning ? alsoWarning(logger, options.onWarning) : logger,
    modelKeys: options.apiKey ? [options.apiKey] : [],
    own,
    async closeOwned() {
      for (const resource of owned.splice(0).reverse()) {
        try {
          await resource.close();
        } catch (error) {
          logger.warn('Something did not close', { error: errorMessage(error) });
        }
      }
    },
  };
  try {
    return await build(site);
  } catch (error) {
    await site.closeOwned();
    throw error;
  }
}

function alsoWarning(logger: Logger, onWarning: (message: string) => void): Logger {
  return {
    debug: (...line) => logger.debug(...line),
    info: (...line) => logger.info(...line),
    error: (...line) => logger.error(...line),
    warn(message, fields) {
      logger.warn(message, fields);
      onWarning(message);
    },
  };
}
