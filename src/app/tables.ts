import { migrations } from '../../migrations/index.js';
import { ApiKey, Tenant } from '../core/access/entities.js';
import { Agent, AgentVersion, PromptTemplate } from '../core/agents/entities.js';
import { Channel } from '../core/channels/entities.js';
import { Contact, Conversation, Delivery, Message, Run, Session } from '../core/conversations/entities.js';
import { FailedJob } from '../core/jobs/failed-jobs.js';
import { Provider } from '../core/providers/entities.js';
import { TokenUsage } from '../core/providers/token-usage.js';
import { INTEGRATION_TABLES } from '../features/integrations/index.js';
import { KNOWLEDGE_TABLES } from '../features/knowledge/index.js';
import { MEMORY_TABLES } from '../features/memory/index.js';
import { RECORD_TABLES } from '../features/records/index.js';
import { SCHEDULING_TABLES } from '../features/scheduling/index.js';
import type { DatabaseSchema } from '../platform/database.js';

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
