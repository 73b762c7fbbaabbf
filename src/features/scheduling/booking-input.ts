import type { EntityManager } from '@mikro-orm/postgresql';
import { z } from 'zod';
import type { ContactDirectory } from '../../core/contacts/directory.js';
import type { Contact } from '../../core/contacts/entities.js';
import { requireContact } from '../../core/contacts/find-contact.js';
import { filledText, languageTag, says } from '../../platform/input.js';
import { ATTENDANCES, BOOKING_STATUSES } from './entities.js';
import { clock, date, MAX_SLOT_MINUTES } from './resource-input.js';
import { startTime, timeInput } from './time-input.js';
import { MAX_NAME_LENGTH, MAX_NOTES_LENGTH } from './writer.js';

export const DEFAULT_SLOTS = 50;
export const MAX_SLOTS = 500;

const resource = filledText(200).nullish().describe("A resource's id or name.");
const service = filledText(200).nullish().describe("A service's id or name.");
const day = timeInput.nullish().describe('For slots: a date or a local time, such as 2027-03-20.');
const name = filledText(MAX_NAME_LENGTH).nullish();
const notes = filledText(MAX_NOTES_LENGTH).nullish();

/** Whose it is. */
const owner = {
  contact: filledText(100).nullish().describe('The id of the contact that it belongs to.'),
  phone: filledText(100)
    .nullish()
    .describe('In place of contact: the contact with this number is found or made.'),
  name,
};
const notBoth = {
  path: ['phone'],
  message: says('phone_and_contact', 'cannot be given together with a contact'),
};

const place = {
  resource,
  starts_at: startTime.describe("Any start within the resource's hours."),
  minutes: z.int().min(1).max(MAX_SLOT_MINUTES).nullish(),
  force: z
    .boolean()
    .nullish()
    .describe("Also outside the hours, in the past, or over a calendar's event or a held offer."),
};

export const bookingFilter = z.object({
  resource,
  contact: z.string().nullish(),
  status: z.enum(BOOKING_STATUSES).nullish(),
  attendance: z.enum(ATTENDANCES).nullish(),
  search: filledText(200).nullish(),
  unreached: z.boolean().nullish(),
  day: date.nullish(),
  from: z.date().nullish(),
  to: z.date().nullish(),
});

export const dayFilter = z.strictObject({ day: date, days: z.int().min(1).max(7).nullish(), resource });

/** Which free slots to list. */
export const slotFilter = z.strictObject({
  resource,
  service,
  booking: filledText(100).nullish().describe('For the times that this booking could move to.'),
  contact: filledText(100)
    .nullish()
    .describe('A time that the waiting list holds for this contact is free too.'),
  from: day,
  to: day,
  limit: z.int().min(1).max(MAX_SLOTS).nullish(),
  language: languageTag.nullish(),
});

export const bookingPatch = z.strictObject({ name, notes, attendance: z.enum(ATTENDANCES).nullish() });

/** A booking that staff make. */
export const bookingInput = z
  .strictObject({ ...place, ...owner, service, notes })
  .refine(({ contact, phone }) => !(contact && phone), notBoth)
  .refine(({ name, contact, phone }) => name || contact || phone, {
    path: ['name'],
    message: says('no_booking_name', 'is required without a contact'),
  });

export const moveInput = z.strictObject({
  ...place,
  notify: z.boolean().nullish().describe('Tell the customer.'),
});

/** A place on the waiting list that staff enter. */
export const waitInput = z
  .strictObject({
    ...owner,
    service,
    resource,
    from: day,
    to: day,
    after: clock.nullish(),
    before: clock.nullish(),
  })
  .refine(({ contact, phone }) => !(contact && phone), notBoth);

/** The contact that staff named by id or by phone, if any. */
export async function contactOf(
  contacts: ContactDirectory,
  em: EntityManager,
  tenantId: string,
  { contact, phone, name }: z.output<z.ZodObject<typeof owner>>,
): Promise<Contact | null> {
  if (contact) return requireContact(em, tenantId, contact);
  if (!phone) return null;
  return contacts.findOrCreateByPhone(em, tenantId, phone, name);
}
