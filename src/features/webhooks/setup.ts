import { z } from 'zod';
import { FILL_IN, plainOrSite, secretIn, siteOf } from '../../core/setup/hidden.js';
import { type SetupPart, setupPart } from '../../core/setup/part.js';
import { invalidField } from '../../platform/errors.js';
import { problem } from '../../sdk/problem.js';
import { type Webhooks, webhookInput } from './webhooks.js';

const schema = webhookInput.extend({ enabled: z.boolean().default(true) });

/** A webhook goes by its site, since the rest of its address is often a password. */
export function webhooksPart(webhooks: Webhooks): SetupPart {
  return setupPart({
    kind: 'webhooks',
    layout: 'list',
    schema,
    nameOf: ({ url }) => siteOf(url),
    repeatsNames: true,
    read: async (caller) =>
      (await webhooks.list(caller)).map(({ id, url, events, enabled }) => {
        const shown = plainOrSite(url);
        return { id, data: { url: shown, events, enabled }, secrets: secretIn('url', url, shown) };
      }),
    async save({ url: written, events = null, enabled }, { caller, secrets, tell }, old) {
      // An address that the file hides stays as it is stored, also if it was filled in with a plain one.
      const stored = old && written.includes(FILL_IN) ? (old.secrets?.url ?? old.data.url) : written;
      const url = secrets.url ?? stored;
      if (siteOf(url) !== siteOf(written)) {
        const text = 'the secret that was given for it must be an address at {site}';
        throw invalidField('url', 'setup_other_site', text, { site: siteOf(written) });
      }
      const id = old?.id ?? (await webhooks.create(caller, { url, events })).webhook.id;
      await webhooks.update(caller, id, { url, events, enabled });
      if (old) return;
      const text = 'It has a signing secret of its own. To get one for its receiver, replace the secret.';
      tell(problem('setup_webhook_secret', text));
    },
    losses: async () => [problem('setup_webhook_losses', 'Its log and its pending deliveries go with it.')],
    remove: ({ id }, { caller }) => webhooks.delete(caller, id),
  });
}
