import { tool } from '@reins/core';
import { z } from 'zod';

export const getOrder = tool({
  name: 'get_order',
  description: 'Looks an order up.',
  parameters: z.object({ id: z.string() }),
  execute: ({ id }) => ({ id, status: 'delivered', total: 900 }),
});

export const refund = tool({
  name: 'refund',
  description: 'Refunds an order.',
  parameters: z.object({ order: z.string(), amount: z.number().positive() }),
  sideEffect: true,
  execute({ order, amount }) {
    console.log(`The shop pays $${amount} for order ${order}.`);
    return 'Refunded.';
  },
});

/** A reply for the scripted model, in which it asks for a refund. */
export const refunding = (amount: number) => ({ calls: [{ name: 'refund', arguments: { order: '7', amount } }] });
