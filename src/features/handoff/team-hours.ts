import { z } from 'zod';
import { type Caller, requireRole } from '../../core/access/caller.js';
import type { TeamPresence } from '../../core/conversations/turn-hooks.js';
import type { Database } from '../../platform/database.js';
import { invalidInput } from '../../platform/errors.js';
import { type Input, parseInput, timeZone } from '../../platform/input.js';
import { dateAndTime, hoursIssues, nextOpening, settingsOf, weeklyHours } from '../scheduling/index.js';
import { TeamHours } from './entities.js';

export const hoursInput = z.strictObject({ timezone: timeZone, hours: weeklyHours });

/** When the team answers. */
export class Shifts {
  constructor(private readonly database: Database) {}

  get(caller: Caller): Promise<TeamHours | null> {
    requireRole(caller, 'operator');
    return this.database.em().findOne(TeamHours, { tenantId: caller.tenantId });
  }

  /** With no hours, someone answers at all times. */
  async set(caller: Caller, input: Input<typeof hoursInput>): Promise<TeamHours | null> {
    requireRole(caller, 'admin');
    const { timezone, hours } = parseInput(hoursInput, input);
    const issues = hoursIssues(hours, 1, 'hours');
    if (issues.length > 0) throw invalidInput(issues);
    const [em, { tenantId }] = [this.database.em(), caller];
    if (hours.length > 0) return em.upsert(TeamHours, { tenantId, timezone, hours });
    await em.nativeDelete(TeamHours, { tenantId });
    return null;
  }

  /** Null if the tenant has set no hours. A closure of the whole business holds for the team too. */
  async presence(tenantId: string): Promise<TeamPresence | null> {
    const em = this.database.em();
    const team = await em.findOne(TeamHours, { tenantId });
    if (!team) return null;
    const { timezone, hours } = team;
    const closures = (await settingsOf(em, tenantId)).closures.filter(
      ({ resourceIds }) => resourceIds.length === 0,
    );
    const now = Date.now();
    const opening = nextOpening({ timezone, hours, closures, exceptions: [], slotMinutes: 1 }, now);
    if (opening && opening.start <= now) return { minutesLeft: Math.ceil((opening.end - now) / 60_000) };
    return {
      minutesLeft: 0,
      back: opening && ((language) => dateAndTime(timezone, opening.start, language, 'long')),
    };
  }
}
