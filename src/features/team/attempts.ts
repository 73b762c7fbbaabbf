import type { Cipher } from '../../platform/cipher.js';
import type { Database } from '../../platform/database.js';
import { refusal } from '../../platform/errors.js';

export interface Limit {
  /** What is counted, such as one email's passwords. */
  of: string;
  most: number;
  minutes: number;
}

const COUNT = `
  insert into attempts as old (key, count, ends_at) values ($1, 1, now() + make_interval(mins => $2))
  on conflict (key) do update set
    count = case when old.ends_at > now() then old.count + 1 else 1 end,
    ends_at = case when old.ends_at > now() then old.ends_at else excluded.ends_at end
  returning count, ceil(extract(epoch from ends_at - now()) / 60)::int as minutes`;

/** Counts attempts in the database, so that all processes share a limit. It stores no address and no email. */
export class Attempts {
  constructor(
    private readonly database: Database,
    private readonly cipher: Cipher,
  ) {}

  /** Call it before the attempt, so that many at once cannot pass together. A refusal uses up none of the later limits. */
  async count(limits: Limit[]): Promise<void> {
    for (const limit of limits) {
      const [counted] = await this.database.query<{ count: number; minutes: number }>(COUNT, [
        this.keyOf(limit),
        limit.minutes,
      ]);
      if (counted && counted.count > limit.most) {
        throw refusal(
          'rate_limited',
          'too_many_attempts',
          'There were too many attempts. Try again in {minutes} min.',
          {
            minutes: counted.minutes,
          },
        );
      }
    }
  }

  /** Takes back an attempt that succeeded. */
  async refund(limits: Limit[]): Promise<void> {
    for (const limit of limits)
      await this.database.query('update attempts set count = count - 1 where key = $1 and count > 0', [
        this.keyOf(limit),
      ]);
  }

  async clear(limits: Limit[]): Promise<void> {
    for (const limit of limits)
      await this.database.query('delete from attempts where key = $1', [this.keyOf(limit)]);
  }

  async sweep(): Promise<void> {
    await this.database.query('delete from attempts where ends_at < now()');
  }

  private keyOf({ of }: Limit): string {
    return this.cipher.derive(`attempts ${of}`);
  }
}
