import { join } from 'node:path';
import { Agent, tool } from '@reins/core';
import { sqliteSessionStore } from '@reins/sessions';
import { z } from 'zod';
import { llmClient } from './model.ts';
import { paymentService, type Refund } from './payments.ts';

const NEEDS_A_MANAGER_ABOVE = 500;

const receipt = ({ order, amount }: Refund) => `Refunded ${amount} on order ${order}.`;

/** Every process builds the same agent. All that it must remember is in `folder`. */
export function openDesk(folder: string, order: string, options: { afterPaying?(): void } = {}) {
  const sessionStore = sqliteSessionStore(join(folder, 'sessions.db'));
  const payments = paymentService(join(folder, 'refunds.jsonl'));

  const lookUpOrder = tool({
    name: 'look_up_order',
    description: 'Gives the amount that can still be refunded on an order.',
    parameters: z.object({ order: z.string() }),
    execute: ({ order }) => ({ order, amount: payments.refundable(order) }),
  });

  const refund = tool({
    name: 'refund',
    description: 'Refunds an order.',
    parameters: z.object({ order: z.string(), amount: z.number().positive() }),
    sideEffect: true,
    timeoutMs: 10_000,
    execute(args, { idempotencyKey }) {
      const made = payments.refund({ key: idempotencyKey, ...args });
      options.afterPaying?.();
      return receipt(made);
    },
    reconcile(_args, { idempotencyKey }) {
      const made = payments.find(idempotencyKey);
      return made ? { applied: true, result: receipt(made) } : { applied: false };
    },
  });

  const agent = new Agent({
    llmClient,
    instructions: 'You handle refunds. Look an order up before you refund it.',
    tools: [lookUpOrder, refund],
    authorize: ({ name, arguments: args }) =>
      name === 'refund' && Number(args.amount) > NEEDS_A_MANAGER_ABOVE ? 'ask' : true,
    transport: { confirmTool: () => 'defer' },
    sessionStore,
    sessionId: `order-${order}`,
    limits: { approvalTtlMs: 24 * 60 * 60 * 1000 },
  });

  async function close() {
    await agent.close();
    sessionStore.close();
  }
  return { agent, payments, close };
}
