import { z } from 'zod';
import { type Caller, requireRole } from '../../core/access/caller.js';
import { fieldsOf } from '../../engine/template.js';
import type { Database } from '../../platform/database.js';
import { filledText, type Input, languageTag, parseInput, says } from '../../platform/input.js';
import { Diary, renewTools, settingsOf } from './diary.js';
import { type DiarySettings, NOTICE_KINDS } from './entities.js';
import type { Reminders } from './reminders.js';
import { hours, MAX_LEAD_MINUTES } from './resource-input.js';
import { minutesOf } from './schedule.js';
import type { WaitingList } from './waiting-list.js';
import { PLACEHOLDERS } from './wording.js';

/** WhatsApp takes 1,024 characters above buttons, and the placeholders need room. */
const MAX_WORDING_LENGTH = 700;

const withPlaceholders = filledText(MAX_WORDING_LENGTH).refine(
  (text) => fieldsOf(text).every((field) => PLACEHOLDERS.some((known) => known === field)),
  says('unknown_placeholder', 'can hold only {{name}}, {{service}}, {{date}}, {{time}} and {{resource}}'),
);

const wording = z.strictObject({
  kind: z.enum(NOTICE_KINDS),
  language: z.enum(['en', 'es']),
  text: withPlaceholders
    .nullish()
    .describe('It can hold {{name}}, {{service}}, {{date}}, {{time}} and {{resource}}.'),
  template: z
    .strictObject({
      name: filledText(512),
      language: languageTag,
      parameters: z.array(withPlaceholders).max(20).nullish(),
    })
    .transform((use) => ({ ...use, parameters: use.parameters ?? PLACEHOLDERS.map((name) => `{{${name}}}`) }))
    .nullish()
    .describe('An approved WhatsApp Cloud template.'),
});

export const settingsPatch = z
  .strictObject({
    cutoff_minutes: z
      .int()
      .min(0)
      .max(MAX_LEAD_MINUTES)
      .describe('How long before a booking customers can last move or cancel it.'),
    quiet_hours: hours
      .refine(
        ({ from, to }) => (minutesOf(to) - minutesOf(from)) % 1440 !== 0,
        says('quiet_all_day', 'must start and end at different times of day'),
      )
      .nullable()
      .describe('When no reminder or offer goes out, such as 21:00 to 08:00.'),
    offer_minutes: z
      .int()
      .min(1)
      .max(1440)
      .nullable()
      .describe('How long a freed time is held. Null for no waiting list.'),
    currency: z
      .string()
      .toUpperCase()
      .regex(/^[A-Z]{3}$/, says('bad_currency', 'must be a code of three letters, such as MXN'))
      .nullable(),
    wordings: z
      .array(wording)
      .max(2 * NOTICE_KINDS.length)
      .refine(
        (all) => new Set(all.map(({ kind, language }) => kind + language)).size === all.length,
        says('wording_twice', 'can have only one for each kind and language'),
      ),
  })
  .partial();

/** The use cases for what holds across a tenant's diary. */
export class Settings {
  constructor(
    private readonly database: Database,
    private readonly reminders: Reminders,
    private readonly waitingList: WaitingList,
  ) {}

  async get(caller: Caller): Promise<DiarySettings> {
    requireRole(caller, 'operator');
    return settingsOf(this.database.em(), caller.tenantId);
  }

  async update(caller: Caller, input: Input<typeof settingsPatch>): Promise<DiarySettings> {
    requireRole(caller, 'admin');
    const patch = parseInput(settingsPatch, input);
    return this.database.transaction(async (em) => {
      const diary = await Diary.readLocked(em, caller.tenantId);
      const changes = {
        cutoffMinutes: patch.cutoff_minutes,
        quietHours: patch.quiet_hours,
        offerMinutes: patch.offer_minutes,
        currency: patch.currency,
        wordings: patch.wordings,
      };
      em.assign(diary.settings, changes, { ignoreUndefined: true });
      if (patch.quiet_hours !== undefined) {
        for (const resource of diary.resources)
          await this.reminders.reschedule(em, diary, resource, 'planned');
        await this.waitingList.lookAgain(em, caller.tenantId);
      }
      if (patch.offer_minutes !== undefined) await renewTools(em, caller.tenantId);
      return diary.settings;
    });
  }
}
