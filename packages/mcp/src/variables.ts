import { ConfigError } from '@reins/core';
import type { Environment } from '@reins/node-kit';

const REFERENCE = /\$(?:([A-Za-z_]\w*)|\{(?:env:)?([A-Za-z_]\w*)(?::-([^}]*))?\}|\{input:([^}]*)\})/g;

/** Expands `$VAR`, `${VAR}`, `${env:VAR}` and `${VAR:-default}`, once: a value is never expanded again. */
export function variableExpander(env: Environment, warn: (message: string) => void) {
  const expander =
    (options: { takesBare: boolean; whenUnset(message: string): string }) => (template: string, key: string) =>
      template.replace(REFERENCE, (reference, bare?: string, braced?: string, fallback?: string, input?: string) => {
        if (input !== undefined) {
          throw new ConfigError(
            `"${key}" holds ${reference}, which only an editor can ask for. Use an environment variable.`,
          );
        }
        if (bare && !options.takesBare) return reference;
        const name = bare ?? braced ?? '';
        const value = Object.hasOwn(env, name) ? env[name] : undefined;
        return (
          value || (fallback ?? value ?? options.whenUnset(`"${key}" uses the variable ${name}, which is not set.`))
        );
      });

  function refuse(message: string): never {
    throw new ConfigError(message);
  }
  function leaveEmpty(message: string): string {
    warn(message);
    return '';
  }

  return {
    orEmpty: expander({ takesBare: true, whenUnset: leaveEmpty }),
    strictly: expander({ takesBare: true, whenUnset: refuse }),
    /** For paths and addresses, where a bare `$` is common and means itself. */
    braced: expander({ takesBare: false, whenUnset: refuse }),
  };
}
