import { alerts } from './alerts/index.js';
import { calendars } from './calendars/index.js';
import { campaigns } from './campaigns/index.js';
import { catalogue } from './catalogue/index.js';
import { checks } from './checks/index.js';
import { files } from './files/index.js';
import { handoff } from './handoff/index.js';
import { integrations } from './integrations/index.js';
import { knowledge } from './knowledge/index.js';
import { memory } from './memory/index.js';
import { presets } from './presets/index.js';
import { privacy } from './privacy/index.js';
import { records } from './records/index.js';
import { reports } from './reports/index.js';
import { scheduling } from './scheduling/index.js';
import { setup } from './setup/index.js';
import { team } from './team/index.js';
import { webChat } from './web-chat/index.js';
import { webhooks } from './webhooks/index.js';

/** Every feature. They start, and agents are offered their tools, in this order. */
export const FEATURES = [
  records,
  files,
  scheduling,
  calendars,
  catalogue,
  knowledge,
  memory,
  integrations,
  handoff,
  campaigns,
  checks,
  team,
  webChat,
  presets,
  setup,
  reports,
  webhooks,
  alerts,
  privacy,
] as const;

type UseCasesOf<Features> = Features extends readonly [{ start(needs: never): infer Running }, ...infer Rest]
  ? (Awaited<Running> extends { use: infer Use } ? Use : never) & UseCasesOf<Rest>
  : unknown;

/** The use cases of them all, by name. */
export type FeatureUseCases = UseCasesOf<typeof FEATURES>;
