import { ConfigError, errorMessage } from '@reins/core';
import { issueToken, revokeToken, type TokenStore } from '@reins/http';
import { type Arguments, HELP, parseArguments } from './arguments.ts';
import { openStorage } from './storage.ts';
import { checkTenantName } from './tenant-folder.ts';

async function manageTokens(tokens: TokenStore, { command, operand, user = operand, canApprove }: Arguments) {
  if (command === 'token') {
    if (/\p{Cc}/u.test(user)) throw new ConfigError("A user's name must not hold control characters.");
    console.log((await issueToken(tokens, { tenant: checkTenantName(operand), user, canApprove })).token);
  } else if (command === 'revoke') {
    if (!(await revokeToken(tokens, operand)))
      throw new ConfigError('There is no such token. See reins-server tokens.');
  } else {
    for (const each of await tokens.list()) {
      const right = each.canApprove ? 'approves' : 'no-approve';
      console.log([each.id, each.tenant, each.user, right, new Date(each.createdAt).toISOString()].join('\t'));
    }
  }
}

/** Runs the `reins-server` command, and resolves to its exit code. */
export async function runServer(argv: string[]): Promise<number> {
  try {
    const args = parseArguments(argv);
    if (args.command === 'help') console.log(HELP);
    else if (args.command === 'serve') await (await import('./serve.ts')).serve(args);
    else {
      const storage = await openStorage(args);
      await manageTokens(storage.tokens, args).finally(() => storage.close());
    }
    return 0;
  } catch (error) {
    console.error(`reins-server: ${errorMessage(error)}`);
    return error instanceof ConfigError ? 2 : 1;
  }
}
