/** The result of one check. Unless it is ok, its message says what to do. It holds no secret. */
export interface Finding {
  /** Such as `database`, `public_url` or `channel`. */
  check: string;
  /** Turno can be used despite a `warning`. `skipped` is what could not be checked. */
  status: 'ok' | 'warning' | 'failed' | 'skipped';
  message: string;
}

const MAX_SKEW_MS = 2000;

/** SQL for the database's clock, in milliseconds. */
export const DATABASE_TIME = 'select (extract(epoch from clock_timestamp()) * 1000)::float8 as ms';

/** Compares the process's clock, which bookings and the prompt go by, with the database's, which reminders go by. */
export async function clockFinding(databaseTime: () => Promise<number>): Promise<Finding> {
  const before = Date.now();
  const theirs = await databaseTime();
  const after = Date.now();
  // The database read its clock at some moment between ours, so a slow answer is no skew.
  const aheadMs = Math.max(0, before - theirs) - Math.max(0, theirs - after);
  if (Math.abs(aheadMs) <= MAX_SKEW_MS) {
    const time = new Date(after).toISOString().slice(0, 16).replace('T', ' ');
    return { check: 'clock', status: 'ok', message: `${time} UTC, in step with the database` };
  }
  const skew = `${Math.round(Math.abs(aheadMs) / 1000)} s ${aheadMs > 0 ? 'ahead of' : 'behind'}`;
  return {
    check: 'clock',
    status: 'failed',
    message: `The gateway's clock is ${skew} the database's, so reminders and time-outs are off. Turn on time synchronisation (NTP) on both machines.`,
  };
}

/** Says which zone new agents get. A container has UTC unless it is told otherwise, which is seldom a business's. */
export function zoneFinding(): Finding {
  const zone: string | undefined = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const mend = 'Set TZ to a name such as America/Mexico_City, or give each agent its timezone.';
  if (!zone || zone === 'Etc/Unknown')
    return { check: 'zone', status: 'failed', message: `The time zone is not a known one. ${mend}` };
  if (zone === 'UTC' && !process.env.TZ)
    return { check: 'zone', status: 'warning', message: `New agents get UTC, the system's zone. ${mend}` };
  const time = new Date().toLocaleTimeString('en-GB', { timeStyle: 'short' });
  return { check: 'zone', status: 'ok', message: `New agents get ${zone}, where it is ${time}` };
}
