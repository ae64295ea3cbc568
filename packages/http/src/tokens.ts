import { createHash, randomBytes } from 'node:crypto';
import type { AgentServerOptions, Identity } from './options.ts';
import type { TokenStore } from './ports/token-store.ts';

// A token is 256 random bits, so a fast hash is enough to make a stolen table useless.
const hashOf = (token: string) => createHash('sha256').update(token).digest('hex');

/** Stores a new token's hash. This is the only time that the token can be read. */
export async function issueToken(
  store: TokenStore,
  { tenant, user, canApprove = true }: Identity & { canApprove?: boolean },
): Promise<{ id: string; token: string }> {
  const token = `reins_${randomBytes(32).toString('base64url')}`;
  const id = randomBytes(6).toString('hex');
  await store.add({ id, hash: hashOf(token), tenant, user, canApprove, createdAt: Date.now() });
  return { id, token };
}

/** Revokes a token, given itself or its id. False when it is unknown. */
export async function revokeToken(store: TokenStore, tokenOrId: string): Promise<boolean> {
  return store.revoke((await store.find(hashOf(tokenOrId)))?.id ?? tokenOrId);
}

/** `authenticate` and `canApprove` for the bearer tokens that `issueToken` makes. */
export function bearerTokens(store: TokenStore): Required<Pick<AgentServerOptions, 'authenticate' | 'canApprove'>> {
  const approvers = new WeakSet<Identity>();
  return {
    async authenticate(request) {
      const token = /^Bearer +(\S+)$/i.exec(request.headers.get('Authorization') ?? '')?.[1];
      const record = token && (await store.find(hashOf(token)));
      if (!record) return undefined;
      const who = { tenant: record.tenant, user: record.user };
      if (record.canApprove) approvers.add(who);
      return who;
    },
    canApprove: (who) => approvers.has(who),
  };
}
