// The same project, where all of a tenant's payments together may come to 50. Each is for 0.7.
import { allow, createPolicy, limit, rule } from '@reins/policy';
import { buildProject as buildUnlimited } from './plugin.mjs';

export function buildProject(root, { limitStore }) {
  const rules = [
    rule('any', 'pay', () => allow()),
    limit('daily', 'pay', { amount: () => 0.7, max: 50, windowMs: 86_400_000 }),
  ];
  return { root, tools: buildUnlimited(root).tools, extensions: [createPolicy({ store: limitStore, rules })] };
}
