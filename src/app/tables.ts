import { migrations } from '../../migrations/index.js';
import { ACCESS_TABLES } from '../core/access/entities.js';
import { Agent, AgentVersion, PromptTemplate } from '../core/agents/entities.js';
import { CHANNEL_SECRETS, Channel } from '../core/channels/entities.js';
import { CONTACT_TABLES } from '../core/contacts/entities.js';
import { Conversation, Delivery, Message, Run, Session } from '../core/conversations/entities.js';
import { Event } from '../core/events/event.js';
import type { Feature } from '../core/feature.js';
import { FailedJob } from '../core/jobs/failed-jobs.js';
import { PROVIDER_KEYS, Provider } from '../core/providers/entities.js';
import { TokenUsage } from '../core/providers/token-usage.js';
import { FEATURES } from '../features/index.js';
import type { SealedColumn } from '../platform/cipher.js';
import type { DatabaseSchema } from '../platform/database.js';

const features: readonly Feature[] = FEATURES;

/** Every column that holds secrets. */
export const SECRETS: SealedColumn[] = [
  ...CHANNEL_SECRETS,
  PROVIDER_KEYS,
  ...features.flatMap(({ secrets = [] }) => secrets),
];

/** Every migration, and every table that the ORM maps. */
export const TABLES: DatabaseSchema = {
  migrations,
  entities: [
    Agent,
    AgentVersion,
    ...ACCESS_TABLES,
    Channel,
    ...CONTACT_TABLES,
    Conversation,
    Delivery,
    Event,
    FailedJob,
    Message,
    PromptTemplate,
    Provider,
    Run,
    Session,
    TokenUsage,
    ...features.flatMap(({ tables = [] }) => tables),
  ],
};
