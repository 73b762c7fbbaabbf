import type { ToolOutput } from '../../../core/agents/tool.js';
import type { Booking } from '../entities.js';
import type { BookingNotifier } from '../notifier.js';
import { receiptText, type SentenceKind } from '../wording.js';
import { bookingResult, type Call } from './define.js';

/** A sentence about a booking as it is at this moment, which names whom it is for if `named`. */
export async function sentenceAbout(
  notifier: BookingNotifier,
  kind: SentenceKind,
  booking: Booking,
  { em, diary, context }: Call,
  named?: boolean,
): Promise<string> {
  return receiptText(
    kind,
    await notifier.subjectOf(em, diary, { ...booking, language: context.language }, named),
  );
}

/** The output of a write that is only tried. Its input names the time and the resource that `text` does. */
export function proposed(
  text: string,
  input: object,
  booking: Booking,
  { diary, context }: Call,
): ToolOutput {
  const { starts_at, resource, service } = bookingResult(booking, diary, context);
  const slot = {
    day: starts_at.slice(0, 10),
    time: starts_at.slice(11, 16),
    names: service ? [resource, service] : [resource],
  };
  const pinned = 'starts_at' in input ? { ...input, starts_at, resource: booking.resourceId } : input;
  return { result: null, proposal: { text, input: pinned, slot } };
}
