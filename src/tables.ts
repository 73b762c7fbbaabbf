import { migrations } from '../migrations/index.js';
import { Agent, AgentVersion, PromptTemplate } from './agents/entities.js';
import { Channel } from './channel-host/entities.js';
import type { DatabaseSchema } from './platform/database.js';
import { Provider } from './providers/entities.js';
import { TokenUsage } from './providers/token-usage.js';
import { Contact, Conversation, Delivery, Message, Run, Session } from './sessions/entities.js';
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
    Message,
    PromptTemplate,
    Provider,
    Run,
    Session,
    Tenant,
    TokenUsage,
  ],
};
