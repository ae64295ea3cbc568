import { registerHooks } from 'node:module';
import { type BuildProject, loadPlugin } from '@reins/factory';

/** While `work` runs, an import of a Reins package that is not installed gets the copy that this command runs on. */
async function withOwnPackages<Result>(work: () => Promise<Result>): Promise<Result> {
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
  return work().finally(() => hooks.deregister());
}

/** The `buildProject` of a plugin file. The plugin may import Reins's packages although its folder has none installed. */
export const pluginBuilder =
  (file: string): BuildProject =>
  (root, host) =>
    withOwnPackages(async () => (await loadPlugin(file))(root, host));
