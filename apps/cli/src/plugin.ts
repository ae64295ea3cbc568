import { registerHooks } from 'node:module';
import { type BuildProject, loadPlugin } from '@reins/factory';

/**
 * Loads a plugin, which may import Reins's packages although its own folder has not installed them: it then gets the
 * copies that this command runs on.
 */
export async function loadProjectPlugin(file: string): Promise<BuildProject> {
  const hooks = registerHooks({
    resolve(specifier, context, next) {
      try {
        return next(specifier, context);
      } catch (error) {
        if (!specifier.startsWith('@reins/')) throw error;
        return next(specifier, { ...context, parentURL: import.meta.url });
      }
    },
  });
  return loadPlugin(file).finally(() => hooks.deregister());
}
