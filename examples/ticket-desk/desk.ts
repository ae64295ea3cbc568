interface Ticket {
  id: number;
  subject: string;
  state: 'open' | 'closed';
  legalHold: boolean;
  resolution?: string;
}

/** Stands in for the service that a team already has. It keeps its tickets in memory. */
export function createDesk() {
  const tickets: Ticket[] = [
    { id: 101, subject: 'Invoice shows the wrong VAT number', state: 'open', legalHold: false },
    { id: 102, subject: 'Export my data before the court date', state: 'open', legalHold: true },
    { id: 103, subject: 'Cannot reset my password', state: 'closed', legalHold: false, resolution: 'Sent a new link.' },
  ];
  const closedByKey = new Map<string, Ticket>();

  return {
    list: (state?: Ticket['state']) => tickets.filter((ticket) => !state || ticket.state === state),
    find: (id: number) => tickets.find((ticket) => ticket.id === id),
    closedWith: (key: string) => closedByKey.get(key),
    close(ticket: Ticket, resolution: string, key: string): Ticket {
      ticket.state = 'closed';
      ticket.resolution = resolution;
      closedByKey.set(key, ticket);
      return ticket;
    },
  };
}
