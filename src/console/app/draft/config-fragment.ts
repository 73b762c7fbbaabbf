// Generated from schema.graphql by schema/write-types.mjs.
import { gql } from '../api/graphql.js';

export const AGENT_CONFIG = gql(`fragment EditableConfig on AgentConfig {
  burstWindowMs
  checkClaims
  checks { language name turns { expect { contains node path tool } message timeout } }
  confirmWrites
  fallbackMessages
  fallbackMode
  files
  flow
  handoffEnabled
  handoffTimeoutMinutes
  intents { examples name }
  knowledgeEnabled
  language
  locale
  maxSteps
  memoryEnabled
  model
  promptTemplate
  promptValues
  provider
  rules { action { arguments tool type } buttons files location { address latitude longitude name } pattern response type }
  schedulesEnabled
  sessionTtlMinutes
  systemPrompt
  timezone
  toolIds
  toolsScope
}`);
