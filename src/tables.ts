import { migrations } from '../migrations/index.js';
import { Agent, AgentVersion, PromptTemplate } from './agents/entities.js';
import { Channel } from './channel-host/entities.js';
import { INTEGRATION_TABLES } from './integration-host/feature.js';
import { KNOWLEDGE_TABLES } from './knowledge/feature.js';
import { MEMORY_TABLES } from './memory/feature.js';
import type { DatabaseSchema } from './platform/database.js';
import { Provider } from './providers/entities.js';
import { TokenUsage } from './providers/token-usage.js';
import { RECORD_TABLES } from './records/feature.js';
import { SCHEDULING_TABLES } from './scheduling/feature.js';
import { Contact, Conversation, Delivery, Message, Run, Session } from './sessions/entities.js';
import { FailedJob } from './sessions/failed-jobs.js';
import { ApiKey, Tenant } from './tenants/entities.js';

export const TABLES: DatabaseSchema = {
  migrations,
  entities: [
    Agent,
    AgentVersion,
    ApiKey,
    Channel,
    Contact,
    Conversation,
    Delivery,
    FailedJob,
    Message,
    PromptTemplate,
    Provider,
    Run,
    Session,
    Tenant,
    TokenUsage,
    ...KNOWLEDGE_TABLES,
    ...MEMORY_TABLES,
    ...RECORD_TABLES,
    ...SCHEDULING_TABLES,
    ...INTEGRATION_TABLES,
  ],
};
