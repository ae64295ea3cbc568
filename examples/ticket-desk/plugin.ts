import type { Project } from '@reins/cli';
import { ToolError, tool } from '@reins/core';
import { z } from 'zod';
import { createDesk } from './desk.ts';

export function buildProject(root: string): Project {
  const desk = createDesk();

  const listTickets = tool({
    name: 'list_tickets',
    description: 'Lists tickets, or only those in one state.',
    parameters: z.object({ state: z.enum(['open', 'closed']).optional() }),
    execute: ({ state }) => desk.list(state),
  });

  const closeTicket = tool({
    name: 'close_ticket',
    description: 'Closes a ticket, and sends the resolution to the customer.',
    parameters: z.object({ id: z.int(), resolution: z.string().min(1) }),
    sideEffect: true,
    execute({ id, resolution }, { idempotencyKey }) {
      const ticket = desk.find(id);
      // A ToolError says that nothing was written. Any other throw leaves the outcome unknown.
      if (ticket?.state !== 'open') throw new ToolError(`There is no open ticket ${id}.`);
      return desk.close(ticket, resolution, idempotencyKey);
    },
    reconcile(_args, { idempotencyKey }) {
      const ticket = desk.closedWith(idempotencyKey);
      return { applied: ticket !== undefined, result: ticket };
    },
  });

  return {
    root,
    instructions: 'You help a support team with its tickets. Look a ticket up before you close it.',
    tools: [listTickets, closeTicket],
    // Nobody may close a ticket under legal hold, whatever they type. Any other needs a person's yes.
    authorize({ name, arguments: args }) {
      if (name === listTickets.name) return true;
      return name === closeTicket.name && !desk.find(args.id)?.legalHold ? 'ask' : false;
    },
    commands: [
      {
        name: 'open',
        description: 'List the open tickets, with no model call',
        readOnly: true,
        run: () =>
          desk
            .list('open')
            .map(({ id, subject }) => `#${id} ${subject}`)
            .join('\n') || 'No ticket is open.',
      },
    ],
  };
}
