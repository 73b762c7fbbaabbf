import { isIPv6 } from 'node:net';
import { OpenStreams } from '../../core/conversations/open-streams.js';
import type { Cipher } from '../../platform/cipher.js';
import type { Database } from '../../platform/database.js';
import { TurnoError } from '../../platform/errors.js';
import { problem } from '../../sdk/problem.js';
import type { SignedVisitor } from './signed-visitors.js';
import type { Site } from './site.js';

const MINUTE_S = 60;
const HOUR_S = 3600;
/** How many times a minute an address may open each stream that it may hold. */
const REOPENINGS = 10;
/** Of all chats together. Each costs a query for every heartbeat. */
const MAX_STREAMS = 5000;

const COUNT = `
  insert into web_counts as old (key, tenant_id, count, ends_at) values ($1, $2, 1, now() + make_interval(secs => $3))
  on conflict (key) do update set
    count = case when old.ends_at > now() then old.count + 1 else 1 end,
    ends_at = case when old.ends_at > now() then old.ends_at else excluded.ends_at end
  returning count, ceil(extract(epoch from ends_at - now()))::int as "secondsLeft"`;

export class RateLimited extends TurnoError {
  constructor(
    cause: string,
    readonly retryAfterSeconds: number,
  ) {
    super(
      'rate_limited',
      problem('chat_limit', `${cause} Try again in {seconds} s.`, { seconds: retryAfterSeconds }),
    );
  }
}

/** A visitor's request: the chat, the visitor's id and their IP address. */
export interface Visit {
  site: Site;
  visitor: string;
  address: string;
  signed?: SignedVisitor;
}

/** A web chat's limits. Rates are counted in the database, and open streams by the process that holds them. */
export class Limits {
  private readonly open = new OpenStreams();
  private sweptAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly database: Database,
    private readonly cipher: Cipher,
  ) {}

  async newVisitor(site: Site, address: string): Promise<void> {
    const most = site.settings.address_visitors_per_hour;
    await this.count(
      site,
      `visitors ${subscriberOf(address)}`,
      most,
      HOUR_S,
      'new visitors from this address',
    );
  }

  /** The visitor is counted first, so that one who floods does not use up their neighbours' share. */
  async message({ site, visitor, address }: Visit): Promise<void> {
    const { visitor_messages_per_minute: own, address_messages_per_minute: shared } = site.settings;
    await this.count(site, `messages ${visitor}`, own, MINUTE_S, 'messages from this visitor');
    await this.count(
      site,
      `messages ${subscriberOf(address)}`,
      shared,
      MINUTE_S,
      'messages from this address',
    );
  }

  async file({ site, address }: Visit): Promise<void> {
    const most = site.settings.address_files_per_hour;
    await this.count(site, `files ${subscriberOf(address)}`, most, HOUR_S, 'files from this address');
  }

  /** Returns what gives the stream's place back. */
  async stream({ site, visitor, address }: Visit): Promise<() => void> {
    const { visitor_streams: own, address_streams: shared } = site.settings;
    const subscriber = subscriberOf(address);
    await this.count(
      site,
      `streams ${subscriber}`,
      shared * REOPENINGS,
      MINUTE_S,
      'connections from this address',
    );

    const limits = [
      { scope: 'visitor', id: visitor, maximum: own },
      { scope: 'address', id: `${site.channelId} ${subscriber}`, maximum: shared },
      { scope: 'process', id: '', maximum: MAX_STREAMS },
    ];
    return this.open.take(
      limits,
      ({ scope }) => new RateLimited(`This ${scope} has too many open streams.`, 10),
    );
  }

  private async count(
    site: Site,
    subject: string,
    most: number,
    seconds: number,
    what: string,
  ): Promise<void> {
    await this.sweep();
    // Keyed by a digest, so that no address is stored.
    const key = this.cipher.derive(`web-count:${site.channelId}:${subject}`);
    const [row] = await this.database.query<{ count: number; secondsLeft: number }>(COUNT, [
      key,
      site.tenantId,
      seconds,
    ]);
    if (row && row.count > most) throw new RateLimited(`There are too many ${what}.`, row.secondsLeft);
  }

  private async sweep(): Promise<void> {
    if (performance.now() - this.sweptAt < MINUTE_S * 1000) return;
    this.sweptAt = performance.now();
    await this.database.query(
      'delete from web_counts where key in (select key from web_counts where ends_at < now() for update skip locked)',
    );
  }
}

/** What an IP address is counted under. An IPv6 subscriber picks from a whole /64, so that counts as one. */
export function subscriberOf(address: string): string {
  const plain = address.replace(/^::ffff:(?=\d+\.)/i, '');
  if (!isIPv6(plain)) return plain;
  const [head = [], tail = []] = plain.split('::').map((half) => half.split(':').filter(Boolean));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill('0'), ...tail];
  return groups
    .slice(0, 4)
    .map((group) => Number.parseInt(group, 16).toString(16))
    .join(':');
}
