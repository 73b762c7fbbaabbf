import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { type Applying, fieldsOf, type SetupPart, setupPart, withNulls } from '../../core/setup/part.js';
import type { Database } from '../../platform/database.js';
import { invalidInput, TurnoError } from '../../platform/errors.js';
import { problem } from '../../sdk/problem.js';
import { dateOf } from './clock.js';
import { type Closures, closureInput, earliestToday } from './closures.js';
import { Diary, resourcesOf, UNSET } from './diary.js';
import { Booking } from './entities.js';
import type { ChangeOptions } from './hours-changes.js';
import { type ExceptionInput, MAX_EXCEPTIONS, resourceInput } from './resource-input.js';
import { currentExceptions, newException, type Resources } from './resources.js';
import { localDay, type ScheduleException } from './schedule.js';
import { type Services, serviceInput } from './services.js';
import { type Settings, settingsPatch } from './settings.js';

interface UseCases {
  resources: Resources;
  services: Services;
  closures: Closures;
  diarySettings: Settings;
}

const daysOf = ({ from, to, hours, note }: ScheduleException): ExceptionInput => ({ from, to, hours, note });

/** The diary as files: its resources, its services, and what holds for all of them. Days that are over are left out. */
export function diaryParts(database: Database, use: UseCases): SetupPart[] {
  return [resourcesPart(database, use), servicesPart(database, use), settingsPart(database, use)];
}

function resourcesPart(database: Database, { resources }: UseCases): SetupPart {
  return setupPart({
    kind: 'resources',
    layout: 'list',
    schema: resourceInput,
    nameOf: ({ name }) => name,
    foldsNames: true,
    read: async ({ tenantId }) =>
      (await resourcesOf(database.em(), tenantId)).map((row) => ({
        id: row.id,
        data: { ...fieldsOf(resourceInput, row), exceptions: currentExceptions(row).map(daysOf) },
      })),
    async save({ exceptions, ...fields }, applying, old) {
      const { caller } = applying;
      if (!old) return resources.create(caller, { ...fields, exceptions });
      const stored = await resources.get(caller, old.id);
      const today = dateOf(localDay({ ...stored, timezone: fields.timezone }, Date.now()));
      const { gone, added } = compare(currentExceptions(stored), exceptions, today, () => true);
      for (const { id } of gone)
        await keepingBookings(applying, (options) => resources.removeException(caller, old.id, id, options));
      await keepingBookings(applying, (options) => resources.update(caller, old.id, fields, options));
      for (const [index, days] of added) {
        await at(`exceptions[${index}]`, () =>
          keepingBookings(applying, (options) => resources.addException(caller, old.id, days, options)),
        );
      }
      return undefined;
    },
    async losses({ tenantId }, resourceId) {
      const count = await database.em().count(Booking, { tenantId, resourceId });
      const text = 'Its bookings ({count}) go with it. Upcoming ones must be cancelled first.';
      return count > 0 ? [problem('setup_resource_losses', text, { count })] : [];
    },
    remove: ({ id }, { caller }) => resources.delete(caller, id, { withHistory: true }),
  });
}

function servicesPart(database: Database, { services }: UseCases): SetupPart {
  return setupPart({
    kind: 'services',
    layout: 'list',
    schema: serviceInput,
    namesOthers: true,
    nameOf: ({ name }) => name,
    foldsNames: true,
    async read({ tenantId }) {
      const diary = await Diary.read(database.em(), tenantId);
      return diary.services.map((row) => {
        const resources = existing(diary, row.resourceIds);
        // An empty list would pass the service to every resource.
        const shown = resources.length === 0 && row.resourceIds.length > 0 ? ['(deleted)'] : resources;
        return { id: row.id, data: { ...fieldsOf(serviceInput, row), resources: shown } };
      });
    },
    save: (data, { caller }, old) =>
      old ? services.update(caller, old.id, withNulls(serviceInput, data)) : services.create(caller, data),
    losses: async () => [
      problem('setup_service_losses', 'Those who wait for it are taken off the list. Its bookings stay.'),
    ],
    remove: ({ id }, { caller }) => services.delete(caller, id),
  });
}

function settingsPart(database: Database, { diarySettings, closures }: UseCases): SetupPart {
  return setupPart({
    kind: 'diary',
    layout: 'one',
    namesOthers: true,
    schema: settingsPatch.extend({ closures: z.array(closureInput).max(MAX_EXCEPTIONS).optional() }),
    async read(caller) {
      const diary = await Diary.read(database.em(), caller.tenantId);
      const coming = new Set((await closures.list(caller)).map(({ id }) => id));
      const listed = diary.settings.closures.flatMap((one) => {
        const resources = existing(diary, one.resourceIds);
        const holds = coming.has(one.id) && (resources.length > 0 || one.resourceIds.length === 0);
        return holds ? [{ ...daysOf(one), resources }] : [];
      });
      return [{ data: { ...fieldsOf(settingsPatch, diary.settings), closures: listed } }];
    },
    async save({ closures: wanted = [], ...fields }, applying) {
      const { caller } = applying;
      await diarySettings.update(caller, { ...fieldsOf(settingsPatch, UNSET), ...fields });
      const diary = await Diary.read(database.em(), caller.tenantId);
      const { gone, added } = compare(await closures.list(caller), wanted, earliestToday(), (one, other) =>
        isDeepStrictEqual(existing(diary, one.resourceIds), diary.idsOf(other.resources)),
      );
      for (const { id } of gone) await closures.remove(caller, id);
      for (const [index, days] of added) {
        await at(`closures[${index}]`, () =>
          keepingBookings(applying, (options) => closures.add(caller, days, options)),
        );
      }
    },
  });
}

function existing({ resources }: Diary, ids: string[]): string[] {
  return ids.filter((id) => resources.some((resource) => resource.id === id));
}

/** The stored days that are no longer wanted, and the wanted ones, with their places, that are neither stored nor over. */
function compare<Stored extends ScheduleException, Wanted extends ExceptionInput>(
  stored: Stored[],
  wanted: Wanted[],
  today: string,
  alsoSame: (one: Stored, other: Wanted) => boolean,
): { gone: Stored[]; added: [number, Wanted][] } {
  const same = (one: Stored, other: Wanted): boolean =>
    isDeepStrictEqual(daysOf(one), daysOf(newException(other))) && alsoSame(one, other);
  return {
    gone: stored.filter((one) => !wanted.some((other) => same(one, other))),
    added: [...wanted.entries()].filter(
      ([, other]) => (other.to ?? other.from) >= today && !stored.some((one) => same(one, other)),
    ),
  };
}

/** Makes a change of hours. If that affects upcoming bookings it says so, and they stay at their moments. */
async function keepingBookings(
  { tell }: Applying,
  change: (options: ChangeOptions) => Promise<unknown>,
): Promise<void> {
  try {
    await change({});
  } catch (error) {
    const cause = error instanceof TurnoError ? error.problem : undefined;
    const count = cause?.params.count ?? 0;
    if (cause?.code === 'bookings_outside_hours') {
      const text = 'Leaves upcoming bookings ({count}) outside the hours. They stay as they are.';
      tell(problem('setup_bookings_outside', text, { count }), 'keep_bookings');
    } else if (cause?.code === 'zone_shifts_bookings') {
      const text = 'Upcoming bookings ({count}) keep their moments, and read as other times in the new zone.';
      tell(problem('setup_bookings_shifted', text, { count }), 'keep_bookings');
    } else throw error;
    await change({ keepBookings: true });
  }
}

/** Puts a refusal at the item of a list that caused it. */
async function at(path: string, work: () => Promise<void>): Promise<void> {
  await work().catch((error: unknown) => {
    if (!(error instanceof TurnoError)) throw error;
    const issues = error.issues.map((issue) => ({ ...issue, path: `${path}.${issue.path}` }));
    throw invalidInput(issues.length > 0 ? issues : [{ path, ...error.problem, message: error.message }]);
  });
}
