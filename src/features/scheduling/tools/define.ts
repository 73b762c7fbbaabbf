import type { EntityManager } from '@mikro-orm/postgresql';
import type { z } from 'zod';
import type { DatabaseTool, ToolContext, ToolOutput } from '../../../core/agents/tool.js';
import type { BookingResult } from '../../../engine/diary-tools.js';
import { isoInZone } from '../clock.js';
import { Diary } from '../diary.js';
import type { Booking } from '../entities.js';
import { slotLabel } from '../labels.js';
import { isLocked } from '../writer.js';

/** One call of a diary's tool. */
export interface Call {
  em: EntityManager;
  diary: Diary;
  context: ToolContext;
}

/** A tool of the diary. `unshown` names the arguments that it takes but no model is told of, to keep prompts small. */
export interface DiaryTool<Input = unknown> extends DatabaseTool<Input> {
  unshown?: string[];
}

export function diaryTool<Input>(
  spec: Pick<DiaryTool, 'name' | 'description' | 'hidden' | 'unshown'> & { input: z.ZodType<Input> },
  run: (input: Input, call: Call) => Promise<ToolOutput>,
): DiaryTool<Input> {
  return {
    ...spec,
    reaches: 'database',
    run: async (input, context, em) =>
      run(input, { em, context, diary: await Diary.read(em, context.tenantId) }),
  };
}

export function bookingResult(
  booking: Booking,
  diary: Diary,
  { language, staff }: ToolContext,
): BookingResult {
  const resource = diary.resourceOf(booking);
  const start = booking.startsAt.getTime();
  const { status, attendance } = booking;
  return {
    booking_id: booking.id,
    resource: resource.name,
    service: diary.serviceOf(booking)?.name,
    name: booking.name ?? undefined,
    starts_at: isoInZone(resource.timezone, start),
    label: slotLabel(resource, start, language, diary.resources.length > 1),
    status,
    attendance: attendance === 'unknown' ? undefined : attendance,
    locked: (!staff && status === 'confirmed' && isLocked(booking, diary)) || undefined,
  };
}
