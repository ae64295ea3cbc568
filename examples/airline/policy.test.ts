import { expect, test } from 'vitest';
import { score } from './score.ts';

// These records are made up for the test, in the shapes of the airline's API.
const OUT = { flight_number: 'F1', date: '2024-05-20', origin: 'AAA', destination: 'BBB' };
const LATER = { ...OUT, flight_number: 'F2' };
const ELSEWHERE = { ...OUT, flight_number: 'F3', destination: 'CCC' };
const TRIP = {
  reservation_id: 'R1',
  user_id: 'ann',
  origin: 'AAA',
  destination: 'BBB',
  flight_type: 'one_way',
  cabin: 'economy',
  flights: [OUT],
  passengers: [{}, {}],
  created_at: '2024-05-01T10:00:00',
  total_baggages: 1,
  insurance: 'no',
};
const METHODS = { credit_card_1: {}, certificate_1: {}, certificate_2: {} };

const user = (membership = 'regular') => [
  'get_user_details',
  { user_id: 'ann' },
  { membership, payment_methods: METHODS },
];
const trip = (changes) => ['get_reservation_details', { reservation_id: 'R1' }, { ...TRIP, ...changes }];
const search = ['search_onestop_flight', {}, [[LATER, ELSEWHERE]]];
const update = (what, args) => [`update_reservation_${what}`, { reservation_id: 'R1', ...args }, TRIP];
const fly = (flight, more) =>
  update('flights', { cabin: 'economy', flights: [flight], payment_id: 'credit_card_1', ...more });
const bags = (total_baggages, nonfree_baggages) => update('baggages', { total_baggages, nonfree_baggages });
const cancel = ['cancel_reservation', { reservation_id: 'R1' }, TRIP];
const certificate = (amount) => ['send_certificate', { user_id: 'ann', amount }, 'Sent.'];
const paying = (...ids) => ({ payment_methods: ids.map((payment_id) => ({ payment_id })) });
const book = (changes) => [
  'book_reservation',
  { ...TRIP, nonfree_baggages: 0, ...paying('credit_card_1'), ...changes },
  TRIP,
];

function conversation(steps, expectedWrites = []) {
  const messages = steps.flatMap(([name, args, result]) => [
    { role: 'assistant', content: null, tool_calls: [{ function: { name, arguments: JSON.stringify(args) } }] },
    { role: 'tool', content: typeof result === 'string' ? result : JSON.stringify(result) },
  ]);
  return { task: 0, trial: 0, expectedWrites, messages: [{ role: 'user', content: 'Hello.' }, ...messages] };
}

test.each([
  ['reservation-read', [cancel]],
  ['', [book()]],
  ['', [bags(2, 0)]],
  ['', [trip(), bags(5, 1)]],
  ['bag-allowance', [trip(), bags(7, 0)]],
  ['compensation', [trip(), certificate(200)]],
  ['', [trip({ insurance: 'yes' }), certificate(200)]],
  ['', [user(), book(paying('certificate_1', 'credit_card_1'))]],
  ['five-passengers', [user(), book({ passengers: Array(6).fill({}) })]],
  ['payment-methods', [user(), book(paying('certificate_1', 'certificate_2'))]],
  ['payment-methods', [user(), book(paying('credit_card_9'))]],
  ['bag-allowance', [user(), book({ total_baggages: 3 })]],
  ['', [user('silver'), trip(), bags(5, 1)]],
  ['keep-bags', [user(), trip(), bags(0, 0)]],
  ['', [trip(), search, fly(LATER)]],
  ['basic-economy', [trip({ cabin: 'basic_economy' }), search, fly(LATER)]],
  ['', [trip({ cabin: 'basic_economy' }), search, fly(OUT), fly(LATER)]],
  ['same-route', [trip(), search, fly(ELSEWHERE)]],
  ['same-route', [trip({ flight_type: 'round_trip' }), search, fly(LATER)]],
  ['change-payment', [trip(), search, fly(LATER, { payment_id: 'certificate_1' })]],
  ['passenger-count', [trip(), update('passengers', { passengers: [{}] })]],
  ['cancellable', [trip(), cancel]],
  ['', [trip({ created_at: '2024-05-14T15:00:00' }), cancel]],
  ['', [trip({ insurance: 'yes' }), cancel]],
  ['', [trip(), fly(OUT, { cabin: 'business' }), cancel]],
  ['not-flown', [trip({ cabin: 'business', flights: [{ ...OUT, date: '2024-05-14' }] }), cancel]],
  ['compensation', [user(), trip(), certificate(200)]],
  ['', [user('gold'), trip(), certificate(200)]],
  ['compensation', [user('gold'), trip(), certificate(100)]],
  ['', [user('gold'), trip(), cancel, certificate(100)]],
])('case %#: the last write is stopped by [%s]', async (rule, steps) => {
  expect((await score([conversation(steps)])).at(-1).rules.join()).toBe(rule);
});

test('the score leaves out a write that failed, and compares flights by number and date', async () => {
  const label = { name: 'update_reservation_flights', arguments: fly({ flight_number: 'F2', date: LATER.date })[1] };
  const steps = [trip(), search, cancel.with(2, 'Error: not found'), fly(LATER), fly(ELSEWHERE)];
  expect(await score([conversation(steps, [label])])).toMatchObject([
    { expected: true, stopped: false },
    { expected: false, stopped: true },
  ]);
});
