import { type Caller, requireRole } from '../../core/access/caller.js';
import type { ServerProvider } from '../../core/providers/model-source.js';
import { spendTokens } from '../../core/providers/token-usage.js';
import type { Cipher } from '../../platform/cipher.js';
import type { Database } from '../../platform/database.js';
import { clockFinding, DATABASE_TIME, type Finding, zoneFinding } from './findings.js';
import { publicUrlFinding } from './public-url.js';
import { testServerProvider } from './server-provider.js';

interface Settings {
  DATABASE_URL?: string;
  REDIS_URL?: string;
  TURNO_PUBLIC_URL?: string;
}

/** What only the running gateway can check: its own clock, zone, public URL and provider. */
export class ServerChecks {
  constructor(
    private readonly config: Settings,
    private readonly database: Database,
    private readonly cipher: Cipher,
    private readonly provider: ServerProvider | null,
  ) {}

  /** The provider's tokens count against the caller's tenant. */
  async run(caller: Caller): Promise<Finding[]> {
    requireRole(caller, 'root');
    const { config, database } = this;
    const [clock, publicUrl, provider] = await Promise.all([
      clockFinding(async () => (await database.query<{ ms: number }>(DATABASE_TIME, []))[0]?.ms ?? 0),
      publicUrlFinding(config.TURNO_PUBLIC_URL ?? null, this.cipher),
      testServerProvider(this.provider),
    ]);
    await spendTokens(database, { tenantId: caller.tenantId, purpose: 'check' }, provider.calls);
    return [
      {
        check: 'database',
        status: 'ok',
        message: config.DATABASE_URL ? 'PostgreSQL' : 'The embedded database',
      },
      {
        check: 'redis',
        status: 'ok',
        message: config.REDIS_URL ? 'It takes locks' : 'None, which one process does not need',
      },
      clock,
      zoneFinding(),
      publicUrl,
      provider.finding,
    ];
  }
}
