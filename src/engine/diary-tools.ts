import type { ToolCall } from './model.js';

// What the diary's tools give back. The scheduling feature writes these, and the engine's dialogues read them.

/** A booking, as the tools that list or change one give it. */
export interface BookingResult {
  booking_id: string;
  resource: string;
  service?: string;
  /** Who it is for. */
  name?: string;
  /** Only in a list. */
  notes?: string;
  /** ISO 8601, with the offset of the resource's zone. */
  starts_at: string;
  label: string;
  status: 'confirmed' | 'cancelled';
  attendance?: 'confirmed' | 'attended' | 'no_show';
  /** It is too late for the customer to move or cancel it. A person still can. */
  locked?: true;
}

/** The result of `query_bookings`. */
export interface BookingsResult {
  bookings: BookingResult[];
  more?: true;
}

/** The result of `query_available_slots`. With `more`, the slots are only some of those that are free. */
export interface SlotsResult {
  slots: { resource: string; starts_at: string; label: string }[];
  more?: true;
}

/** The result of `query_services`: what can be booked, and with whom. */
export interface CatalogueResult {
  services: {
    name: string;
    aliases: string[];
    minutes: number;
    price: number | null;
    price_label: string | null;
    resources: string[];
  }[];
  resources: { name: string; aliases: string[]; timezone: string }[];
}

/** The codes by which a move or a cancellation is refused to a customer, and left to a person. */
export const NEEDS_A_PERSON = ['too_late_to_change', 'booking_started'];

/** Whether a call takes a new time, which a cancellation in the same turn may be meant to make up for. */
export function takesNewTime({ name }: { name: string }): boolean {
  return name === 'create_booking' || name === 'move_booking';
}

/** In a reply that both books and cancels, the booking runs first, so that its failure can stop the cancellation. */
export function newTimesFirst(calls: ToolCall[]): ToolCall[] {
  const cancels = calls.findIndex(({ name }) => name === 'cancel_booking');
  if (cancels < 0) return calls;
  const rest = calls.slice(cancels);
  return [
    ...calls.slice(0, cancels),
    ...rest.filter(takesNewTime),
    ...rest.filter((call) => !takesNewTime(call)),
  ];
}
