import { z } from 'zod';
import { filledText, says } from '../../../platform/input.js';
import { BOOKING_STATUSES } from '../entities.js';
import { clock } from '../resource-input.js';
import { startTime, timeInput } from '../time-input.js';
import { MAX_NAME_LENGTH, MAX_NOTES_LENGTH } from '../writer.js';

const MAX_RESULTS = 100;
const MAX_NOTE_LENGTH = 500;

/** Models send null or "" for what they mean to leave out, and so does a flow whose variable is unset. */
function optional<Output>(schema: z.ZodType<Output>, description?: string): z.ZodType<Output | undefined> {
  const unlessBlank = (value: unknown): unknown =>
    value === null || (typeof value === 'string' && value.trim() === '') ? undefined : value;
  return z.preprocess(unlessBlank, schema.optional()).optional().meta({ description });
}

const looseText = (maxLength: number): z.ZodType<string> =>
  z.preprocess((value) => (typeof value === 'number' ? String(value) : value), filledText(maxLength));

const thingName = looseText(200);
const id = filledText(100);
const booking_id = id.describe('From query_bookings.');
const service = optional(thingName, 'From query_services. It sets the length, so ask which they need.');
const name = optional(looseText(MAX_NAME_LENGTH), 'Who the booking is for.');
const limit = optional(
  z.coerce
    .number(says('not_a_whole_number', 'must be a whole number'))
    .int()
    .min(1)
    .transform((asked) => Math.min(asked, MAX_RESULTS)),
  `How many at most, up to ${MAX_RESULTS}.`,
);
const to = optional(timeInput, 'The last day, as YYYY-MM-DD, or a local time to stop before.');
const starts_at = startTime.describe("The slot's starts_at, or a local time as YYYY-MM-DDTHH:mm.");

export const nothing = z.strictObject({});

export const slotsInput = z.strictObject({
  service,
  resource: optional(thingName, 'The name of the person or room. Leave it out to see all.'),
  from: optional(
    timeInput,
    'The first day, as YYYY-MM-DD. With a local time, YYYY-MM-DDTHH:mm, the slots from then on.',
  ),
  to,
  limit,
  booking_id: optional(id, 'The booking to be moved.'),
  after: optional(clock),
  before: optional(clock),
});

export const bookingsInput = z.strictObject({
  resource: optional(thingName, 'Only those of this resource.'),
  from: optional(timeInput, 'The first day, as YYYY-MM-DD. Now, if left out.'),
  to,
  status: optional(z.enum(BOOKING_STATUSES), 'Confirmed, if left out.'),
  limit,
  service: optional(thingName),
  booking_id: optional(id),
});

export const createInput = z.strictObject({
  service,
  resource: optional(thingName, "The slot's resource. It may be left out when there is only one."),
  starts_at,
  name,
  for_other: optional(z.boolean(), "True if the name is not the customer's own."),
  notes: optional(looseText(MAX_NOTES_LENGTH), 'The reason, or anything else that the business should know.'),
});

export const oneBooking = z.strictObject({ booking_id });

export const moveInput = z.strictObject({
  booking_id,
  starts_at,
  resource: optional(thingName, "The slot's resource. The same, if left out."),
});

export const noteInput = z.strictObject({ booking_id, note: looseText(MAX_NOTE_LENGTH) });

export const waitInput = z.strictObject({
  service,
  resource: optional(thingName),
  from: optional(timeInput, 'The first day, as YYYY-MM-DD.'),
  to,
  name,
  after: optional(clock, 'The earliest time of day, as HH:mm.'),
  before: optional(clock),
});

export const answerInput = z.strictObject({ offer_id: id, accept: z.boolean() });
