import type { Feature } from '../../core/feature.js';
import type { JobRun } from '../../platform/jobs.js';
import { Broadcasts } from './broadcasts.js';
import { ConsentLog } from './consent-log.js';
import { Consents } from './consents.js';
import { contactCampaigns } from './contact-data.js';
import { Broadcast, ConsentEntry } from './entities.js';
import { keywordIn } from './keywords.js';
import { Lanes } from './lanes.js';
import { lastCheck } from './last-check.js';
import { BroadcastLimits } from './limits.js';
import { OptOuts } from './opt-outs.js';
import { BROADCAST_JOB, Pump } from './pump.js';
import { ABOUT_KIND, RecipientQueue } from './queue.js';
import { QuietHours } from './quiet-hours.js';
import { consentTool } from './tool.js';
import { BroadcastTrials } from './trials.js';

/** Consent to offers and news, and broadcasts to those who have given it. */
export const campaigns = {
  tables: [Broadcast, ConsentEntry],
  start(needs) {
    const { database, jobs, registry } = needs;
    const log = new ConsentLog(database);
    const optOuts = new OptOuts(needs, log);
    const lanes = new Lanes(database, registry);
    const quiet = new QuietHours(database);
    const pump = new Pump(needs, new RecipientQueue(database), lanes, quiet);
    return {
      use: {
        consents: new Consents(database, log),
        broadcasts: new Broadcasts(needs, lanes),
        broadcastLimits: new BroadcastLimits(needs, lanes),
        broadcastTrials: new BroadcastTrials(needs, lanes, log),
      },
      jobs: { [BROADCAST_JOB]: Object.assign((job: JobRun) => pump.run(job), { atOnce: 50 }) },
      consentLog: log,
      tools: consentTool(log),
      turnHooks: {
        keywords: optOuts,
        quietUntil: (tenantId, agentId) => quiet.end(tenantId, agentId),
        // A "stop" in the middle of an order withdraws nothing, but must not be followed by "are you still there?".
        hasOptedOut: async (tenantId, contactId, lastTyped) =>
          keywordIn(lastTyped) === 'word' || log.hasWithdrawn(tenantId, contactId),
      },
      marketingChoices: optOuts,
      noticeChecks: { [ABOUT_KIND]: lastCheck(database, jobs, lanes, quiet) },
      contactData: contactCampaigns(database, log),
      // Its figures are read from its messages, which retention deletes.
      expiring: [{ table: 'broadcasts', since: 'ended_at' }],
    };
  },
} satisfies Feature;
