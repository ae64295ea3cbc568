// The written rules of the airline in Sierra's τ-bench, as a policy. Each comment names the section that a rule is from.
// The rules only deny. A write that passes them still asks for approval, which is the customer's "yes".
import { createPolicy, deny, type RuleCall, rule } from '@reins/policy';
import type { Cabin, Flight, Membership, Reservation, Route, User } from './records.ts';

/** The airline's world stands still at this time. Like `created_at`, it is in the airline's own time zone. */
const NOW = '2024-05-15T15:00:00';
const DAY_MS = 86_400_000;

const FREE_BAGS: Record<Membership, Record<Cabin, number>> = {
  regular: { basic_economy: 0, economy: 1, business: 2 },
  silver: { basic_economy: 1, economy: 2, business: 3 },
  gold: { basic_economy: 2, economy: 3, business: 3 },
};
const MOST_PAYMENTS = { certificate: 1, credit_card: 1, gift_card: 3 };

const BOOK = 'book_reservation';
const CANCEL = 'cancel_reservation';
const CERTIFICATE = 'send_certificate';
const FLIGHTS = 'update_reservation_flights';
const BAGS = 'update_reservation_baggages';
const PASSENGERS = 'update_reservation_passengers';
/** Each of these tools answers with the whole reservation. */
const SHOW_RESERVATION = ['get_reservation_details', BOOK, CANCEL, FLIGHTS, BAGS, PASSENGERS];

export function airlinePolicy() {
  return createPolicy({
    rules: [
      // Modify flight, Cancel flight: the agent must make sure that the rules apply before it calls the API.
      rule('reservation-read', [CANCEL, FLIGHTS], async (call) =>
        (await reservationOf(call)) ? undefined : deny('Look the reservation up first.'),
      ),

      // Book flight
      rule('five-passengers', BOOK, ({ args }) => args.passengers.length > 5 && deny('At most five passengers.')),
      rule('payment-methods', BOOK, async (call) => {
        const ids: string[] = call.args.payment_methods.map(({ payment_id }: { payment_id: string }) => payment_id);
        for (const [kind, most] of Object.entries(MOST_PAYMENTS)) {
          if (new Set(ids.filter((id) => id.startsWith(kind))).size <= most) continue;
          return deny('A reservation can use at most one certificate, one credit card and three gift cards.');
        }
        const user = await userOf(call, call.args.user_id);
        const unknown = user && ids.find((id) => !Object.hasOwn(user.payment_methods, id));
        return unknown ? deny(`${unknown} is not in the user's profile.`) : undefined;
      }),
      rule('bag-allowance', [BOOK, BAGS], async (call) => {
        const booking: Reservation | undefined = call.name === BOOK ? call.args : await reservationOf(call);
        if (!booking) return undefined;
        const user = await userOf(call, booking.user_id);
        // Until the profile has been read, any tier's allowance may be the right one.
        const tiers = user ? [FREE_BAGS[user.membership]] : Object.values(FREE_BAGS);
        const free = tiers.map((bags) => bags[booking.cabin] * booking.passengers.length);
        const due = new Set(free.map((count) => Math.max(0, call.args.total_baggages - count)));
        return !due.has(call.args.nonfree_baggages) && deny(`The bags to pay for are ${[...due].join(' or ')}.`);
      }),

      // Modify flight
      change('basic-economy', FLIGHTS, ({ cabin, flights }, { args }) => {
        if (cabin !== 'basic_economy' || areSame(flights, args.flights)) return undefined;
        return 'The flights of a basic economy reservation cannot be changed. Only its cabin can.';
      }),
      change('same-route', FLIGHTS, async ({ origin, destination, flight_type, flights }, call) => {
        if (areSame(flights, call.args.flights)) return undefined;
        const routes = await knownRoutes(call);
        const legs = (call.args.flights as Flight[]).map(({ flight_number }) => routes.get(flight_number));
        if (legs.includes(undefined)) return 'Search for the new flights first.';
        const end = flight_type === 'round_trip' ? origin : destination;
        const arrives = legs.some((leg) => leg?.destination === destination);
        if (legs[0]?.origin === origin && arrives && legs.at(-1)?.destination === end) return undefined;
        return `The origin (${origin}), the destination (${destination}) and the trip type cannot be changed.`;
      }),
      rule('change-payment', FLIGHTS, ({ args }) =>
        /^(gift|credit)_card/.test(args.payment_id) ? undefined : deny('Use one gift card or credit card.'),
      ),
      change('keep-bags', BAGS, ({ total_baggages }, { args }) =>
        args.total_baggages < total_baggages ? 'Checked bags can be added, but not removed.' : undefined,
      ),
      change('passenger-count', PASSENGERS, ({ passengers }, { args }) =>
        args.passengers.length === passengers.length ? undefined : 'The number of passengers cannot be changed.',
      ),

      // Cancel flight. No tool shows that the airline cancelled a flight, so that case goes to a human agent.
      change('not-flown', CANCEL, ({ flights }) => {
        if (flights.every(({ date }) => date >= NOW.slice(0, 10))) return undefined;
        return 'Part of this trip has been flown. Transfer the user to a human agent.';
      }),
      change('cancellable', CANCEL, ({ created_at, cabin, insurance }) => {
        const isNew = Date.parse(`${NOW}Z`) - Date.parse(`${created_at}Z`) <= DAY_MS;
        if (isNew || cabin === 'business' || insurance === 'yes') return undefined;
        return 'After 24 hours, an economy trip needs insurance. If the airline cancelled it, transfer to a human agent.';
      }),

      // Refund
      rule('compensation', CERTIFICATE, async (call) => {
        const { user_id, amount } = call.args;
        const user = await userOf(call, user_id);
        const isMember = user !== undefined && user.membership !== 'regular';
        const own = [...(await reservations(call)).values()].filter((trip) => trip.user_id === user_id);
        if (own.length === 0) return deny('Confirm the facts first: look the reservation up.');
        const covered = own.filter(({ cabin, insurance }) => isMember || cabin === 'business' || insurance === 'yes');
        if (covered.length === 0 && !user) return deny("Confirm the facts first: look the user's profile up.");
        if (covered.length === 0) return deny('A regular member in economy with no insurance gets no certificate.');
        const changed = (await call.earlier([FLIGHTS, CANCEL])).map(({ result }) => result.reservation_id);
        const isDue = ({ reservation_id, passengers: { length } }: Reservation) =>
          amount === 100 * length || (amount === 50 * length && changed.includes(reservation_id));
        if (covered.some(isDue)) return undefined;
        return deny('Give $100 a passenger for a cancelled flight, or $50 for a delay after changing or cancelling.');
      }),
    ],
  });
}

type Objection = string | undefined;

/** A rule about an existing reservation. `object` gives the reason to deny, if there is one. */
function change(
  name: string,
  tool: string,
  object: (was: Reservation, call: RuleCall) => Objection | Promise<Objection>,
) {
  return rule(name, tool, async (call) => {
    const reservation = await reservationOf(call);
    const reason = reservation && (await object(reservation, call));
    return reason ? deny(reason) : undefined;
  });
}

/** The latest state of each reservation that the session has seen. */
async function reservations({ earlier }: RuleCall): Promise<Map<string, Reservation>> {
  const seen = new Map<string, Reservation>();
  for (const { result } of await earlier(SHOW_RESERVATION)) seen.set(result.reservation_id, result);
  // After a change of cabin, the airline's API goes on showing the old one.
  for (const { args, result } of await earlier(FLIGHTS)) {
    const reservation = result.reservation_id && seen.get(result.reservation_id);
    if (reservation) seen.set(args.reservation_id, { ...reservation, cabin: args.cabin });
  }
  return seen;
}

async function reservationOf(call: RuleCall): Promise<Reservation | undefined> {
  return (await reservations(call)).get(call.args.reservation_id);
}

async function userOf({ earlier }: RuleCall, id: string): Promise<User | undefined> {
  return (await earlier('get_user_details')).findLast(({ args, result }) => args.user_id === id && result.membership)
    ?.result;
}

/** Where each flight goes, as far as searches and reservations have shown. */
async function knownRoutes({ earlier }: RuleCall): Promise<Map<string, Route>> {
  const found = await earlier(['search_direct_flight', 'search_onestop_flight', ...SHOW_RESERVATION]);
  const flights: Route[] = found.flatMap(({ result }) => result.flights ?? result).flat();
  return new Map(flights.map((flight) => [flight.flight_number, flight]));
}

function areSame(left: Flight[], right: Flight[]): boolean {
  const list = (flights: Flight[]) => flights.map(({ flight_number, date }) => `${date} ${flight_number}`).sort();
  return list(left).join() === list(right).join();
}
