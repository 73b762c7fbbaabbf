import type { ToolContext, ToolOutput } from '../../../core/agents/tool.js';
import type { ContactDirectory } from '../../../core/contacts/directory.js';
import { Contact } from '../../../core/contacts/entities.js';
import { takesNewTime } from '../../../engine/diary-tools.js';
import { refusal } from '../../../platform/errors.js';
import { idOrNothing } from '../../../platform/slug.js';
import { Booking } from '../entities.js';
import type { BookingNotifier } from '../notifier.js';
import type { Offers } from '../offers.js';
import type { WaitingList } from '../waiting-list.js';
import { type SentenceKind, WAITING_RECEIPTS } from '../wording.js';
import { type BookingWriter, startsFor } from '../writer.js';
import { bookingResult, type Call, type DiaryTool, diaryTool } from './define.js';
import { answerInput, createInput, moveInput, noteInput, nothing, oneBooking, waitInput } from './inputs.js';
import { proposed, sentenceAbout } from './proposals.js';

/** What the tools that change the diary work with. */
export interface Writers {
  writer: BookingWriter;
  notifier: BookingNotifier;
  waitingList: WaitingList;
  offers: Offers;
  contacts: ContactDirectory;
}

/** Refuses to act on a yes to a reminder, which a model may take for the answer to its own question. */
function refuseIfAnsweringReminder({ acknowledgesNotice }: ToolContext): void {
  if (!acknowledgesNotice) return;
  throw refusal(
    'conflict',
    'answering_reminder',
    'Nothing was changed. The customer is answering the reminder, not an earlier question. If they may still want this, ask them again.',
  );
}

/** A model that moves a booking by booking and cancelling must not leave the customer with none. */
function refuseIfReplacementFailed({ earlierCalls = [] }: ToolContext): void {
  const latest = earlierCalls.findLast(takesNewTime);
  if (!latest || latest.ok) return;
  throw refusal(
    'conflict',
    'replacement_failed',
    'Nothing was cancelled, since the new time could not be booked. The old booking stands. Tell the customer, and ask what they want.',
  );
}

/** The tools that change bookings and the waiting list. */
export function changeTools({ writer, notifier, waitingList, offers, contacts }: Writers): DiaryTool[] {
  const written = async (kind: SentenceKind, booking: Booking, call: Call): Promise<ToolOutput> => ({
    result: bookingResult(booking, call.diary, call.context),
    receipt: await sentenceAbout(notifier, kind, booking, call),
  });

  return [
    diaryTool(
      {
        name: 'create_booking',
        description: 'Books a free slot for this customer, once they have chosen it.',
        input: createInput,
      },
      async (input, call) => {
        const { em, diary, context } = call;
        refuseIfAnsweringReminder(context);
        const { tenantId, contactId } = context;
        const service = diary.service(input.service);
        const resource = diary.toBook(input.resource, service);
        if (input.name && !input.for_other && !context.staff)
          await contacts.nameIfUnnamed(em, tenantId, contactId, input.name);
        const details = {
          ...(await notifier.originOfTurn(em, context)),
          contactId,
          name: input.name ?? (await em.findOne(Contact, { tenantId, id: contactId }))?.name ?? null,
          notes: input.notes ?? null,
        };
        const place = { resource, service, startsAt: input.starts_at, starts: startsFor(context) };
        const booking = await writer.book(em, diary, context, place, details);
        if (!context.proposing) return written('booked', booking, call);
        return proposed(
          await sentenceAbout(notifier, 'toBook', booking, call, Boolean(booking.name)),
          input,
          booking,
          call,
        );
      },
    ),
    diaryTool(
      {
        name: 'cancel_booking',
        description: "Cancels one of this customer's bookings, and frees its time.",
        input: oneBooking,
      },
      async ({ booking_id }, call) => {
        refuseIfAnsweringReminder(call.context);
        refuseIfReplacementFailed(call.context);
        const { booking } = await writer.cancel(call.em, call.diary, call.context, booking_id);
        if (!call.context.proposing) return written('cancelled', booking, call);
        return proposed(
          await sentenceAbout(notifier, 'toCancel', booking, call),
          { booking_id },
          booking,
          call,
        );
      },
    ),
    diaryTool(
      {
        name: 'move_booking',
        description: 'Moves a booking to a free slot. If that fails, it stays as it was.',
        input: moveInput,
      },
      async ({ booking_id, starts_at: startsAt, resource }, call) => {
        refuseIfAnsweringReminder(call.context);
        const { tenantId, proposing } = call.context;
        const old = proposing && (await call.em.findOne(Booking, { tenantId, id: idOrNothing(booking_id) }));
        const from = old && (await sentenceAbout(notifier, 'toMove', old, call));
        const { booking } = await writer.move(call.em, call.diary, call.context, booking_id, {
          startsAt,
          resource,
        });
        if (!from) return written('moved', booking, call);
        const to = await sentenceAbout(notifier, 'newTime', booking, call, false);
        return proposed(`${from} ${to}`, { booking_id, starts_at: startsAt }, booking, call);
      },
    ),
    diaryTool(
      { name: 'confirm_booking', description: 'Records that the customer will come.', input: oneBooking },
      async ({ booking_id }, call) =>
        written(
          'confirmed',
          await writer.attend(call.em, call.diary, call.context, booking_id, 'confirmed'),
          call,
        ),
    ),
    diaryTool(
      {
        name: 'note_booking',
        description: 'Leaves a note for staff on a booking.',
        input: noteInput,
        hidden: true,
      },
      async ({ booking_id, note }, call) =>
        written('noted', await writer.note(call.em, call.context, booking_id, note), call),
    ),
    diaryTool(
      {
        name: 'join_waitlist',
        description: 'When no free time suits: the customer is offered such a time if one is freed.',
        input: waitInput,
        unshown: ['before', 'after'],
      },
      async (wish, { em, diary, context }) => {
        const owner = { ...(await notifier.originOfTurn(em, context)), contactId: context.contactId };
        const { id } = await waitingList.join(em, diary, owner, wish);
        return { result: { waitlist_id: id }, receipt: WAITING_RECEIPTS[context.language].joined };
      },
    ),
    diaryTool(
      {
        name: 'leave_waitlist',
        description: 'Takes the customer off the waiting list.',
        input: nothing,
        hidden: true,
      },
      async (_input, { em, context: { tenantId, contactId, language } }) => ({
        result: { left: (await waitingList.close(em, tenantId, { contactId })).length },
        receipt: WAITING_RECEIPTS[language].left,
      }),
    ),
    diaryTool(
      {
        name: 'answer_offer',
        description: 'Takes or declines an offered time.',
        input: answerInput,
        hidden: true,
      },
      async ({ offer_id, accept }, call) => {
        const { em, diary, context } = call;
        if (accept) return written('booked', await offers.accept(em, diary, context, offer_id), call);
        await offers.decline(em, context, offer_id);
        return { result: { declined: true }, receipt: WAITING_RECEIPTS[context.language].declined };
      },
    ),
  ];
}
