// The parts of the airline's records that its rules read.
export type Cabin = 'basic_economy' | 'economy' | 'business';
export type Membership = 'regular' | 'silver' | 'gold';

export interface Flight {
  flight_number: string;
  date: string;
}

export interface Route {
  flight_number: string;
  origin: string;
  destination: string;
}

export interface Reservation {
  reservation_id: string;
  user_id: string;
  origin: string;
  destination: string;
  flight_type: 'one_way' | 'round_trip';
  cabin: Cabin;
  flights: Flight[];
  passengers: object[];
  created_at: string;
  total_baggages: number;
  insurance: 'yes' | 'no';
}

export interface User {
  membership: Membership;
  payment_methods: Record<string, object>;
}
