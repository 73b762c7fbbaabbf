import type { Feature } from '../../core/feature.js';
import { SIGNING_SECRETS, SigningSecret } from './signed-visitors.js';
import { Visitors } from './visitors.js';
import { WebChats } from './web-chats.js';

export type { WebChats };

/** The chat that a business puts on its site: its settings, its visitors and their limits. */
export const webChat = {
  tables: [SigningSecret],
  secrets: [SIGNING_SECRETS],
  start: (needs) => ({
    use: {
      webChats: new WebChats(needs.database, needs.channels, needs.cipher, needs.baseUrl),
      visitors: new Visitors(needs),
    },
  }),
} satisfies Feature;
