import { AccountLink } from '../../core/access/entities.js';
import type { Feature } from '../../core/feature.js';
import type { JobRun } from '../../platform/jobs.js';
import { Accounts, RESET_MAIL } from './accounts.js';
import { Attempts } from './attempts.js';
import { Audit } from './audit.js';
import { Joining } from './joining.js';
import { HOUR_MS } from './links.js';
import { Once } from './once.js';
import { Team } from './team.js';

/** The people who work in a tenant: their accounts, the list of their changes, and what keeps a save from happening twice. */
export const team = {
  start(given) {
    const { database, cipher, log, authenticator } = given;
    const [attempts, audit, once] = [
      new Attempts(database, cipher),
      new Audit(database, log),
      new Once(database, cipher),
    ];
    const needs = { ...given, attempts, audit };
    const accounts = new Accounts(needs);
    return {
      use: { accounts, audit, joining: new Joining(needs, accounts), once, team: new Team(needs) },
      jobs: { [RESET_MAIL]: (job: JobRun) => accounts.mailReset(job) },
      chore: {
        everyMs: HOUR_MS,
        async run() {
          for (const kept of [attempts, audit, once, authenticator.logins]) await kept.sweep();
          await database.em().nativeDelete(AccountLink, { expiresAt: { $lt: new Date() } });
        },
      },
      contactData: {
        exportFor: async () => ({}),
        async eraseFor(em, { tenantId, id }) {
          await once.forget(em, tenantId);
          await audit.retarget(em, tenantId, id, null);
        },
        mergeInto: (em, keep, merged) => audit.retarget(em, keep.tenantId, merged.id, keep.id),
      },
    };
  },
} satisfies Feature;
