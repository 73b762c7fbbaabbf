import type { EntitySchema } from '@mikro-orm/postgresql';
import type { Cipher, SealedColumn } from '../platform/cipher.js';
import type { Database } from '../platform/database.js';
import type { JobHandler, Jobs } from '../platform/jobs.js';
import type { Log } from '../platform/log.js';
import type { SendMail } from '../platform/mail.js';
import type { GuardedFetch } from '../platform/outbound.js';
import type { Authenticator } from './access/authenticator.js';
import type { Tenants } from './access/tenants.js';
import type { Agents } from './agents/agents.js';
import type { AgentHooks } from './agents/hooks.js';
import type { PromptTemplates } from './agents/prompt-templates.js';
import type { ToolSource } from './agents/tool.js';
import type { Toolbox } from './agents/toolbox.js';
import type { Channels } from './channels/channels.js';
import type { ChannelInbox, MarketingChoices, OwnerReplies } from './channels/origin.js';
import type { ChannelRegistry } from './channels/registry.js';
import type { ContactData } from './contacts/contact-data.js';
import type { ContactDirectory } from './contacts/directory.js';
import type { Proofs } from './contacts/proofs.js';
import type { ConversationEvents } from './conversations/conversation-events.js';
import type { Messages, NoticeCheck } from './conversations/messages.js';
import type { TurnHooks } from './conversations/turn-hooks.js';
import type { EventLog } from './events/event-log.js';
import type { FileLinks } from './files/links.js';
import type { FileStore } from './files/store.js';
import type { ModelSource } from './providers/model-source.js';
import type { Providers } from './providers/providers.js';
import type { ReaderPool } from './reading/reader-pool.js';
import type { SetupPart } from './setup/part.js';

/** The one way in which a feature joins Turno. Its `index.ts` exports one, and `src/features/index.ts` lists it. */
export interface Feature<Running extends RunningFeature = RunningFeature> {
  /** Its ORM entities. Backup and restore need no gateway, so this and `secrets` stand outside `start`. */
  tables?: EntitySchema[];
  /** Its columns that hold sealed secrets. Key rotation, and the key check of a start or a backup, read them. */
  secrets?: SealedColumn[];
  /** Called once, after the migrations. */
  start(needs: FeatureNeeds): Running | Promise<Running>;
}

/** What a feature adds to a running gateway. */
export interface RunningFeature {
  /** Its use cases, which every surface gets as `use.<name>`. */
  use: object;
  tools?: ToolSource;
  /** A handler for each kind of job that it schedules. */
  jobs?: Record<string, JobHandler>;
  /** Work that every process does at its start, and then again and again. */
  chore?: { everyMs: number; run(signal: AbortSignal): Promise<void> };
  /** What it holds about a contact, for export, erasure and merging. */
  contactData?: ContactData;
  /**
   * Its tables that a tenant's retention empties. `where` is SQL about the row `old`, which must hold too. A row's age
   * counts from the column `since`, by default `created_at`.
   */
  expiring?: { table: string; where?: string; since?: string }[];
  /** What an admin sets up in it, for `turno export` and `turno apply`. */
  setup?: SetupPart[];
  agentHooks?: AgentHooks;
  turnHooks?: TurnHooks;
  /** For the messages that it starts, by the kind of thing that they are about. */
  noticeChecks?: Record<string, NoticeCheck>;
  ownerReplies?: OwnerReplies;
  marketingChoices?: MarketingChoices;
  /** The time zone of a tenant's business, if it knows one. */
  zoneOf?(tenantId: string): Promise<string | undefined>;
  close?(): void;
}

/** What a feature is given to start with. */
export interface FeatureNeeds {
  database: Database;
  jobs: Jobs;
  cipher: Cipher;
  outbound: GuardedFetch;
  log: Log;
  authenticator: Authenticator;
  models: ModelSource;
  tenants: Tenants;
  providers: Providers;
  promptTemplates: PromptTemplates;
  agents: Agents;
  toolbox: Toolbox;
  channels: Channels;
  registry: ChannelRegistry;
  contacts: ContactDirectory;
  proofs: Proofs;
  inbox: ChannelInbox;
  events: ConversationEvents;
  eventLog: EventLog;
  files: FileStore;
  fileLinks: FileLinks;
  readers: ReaderPool;
  messages: Messages;
  features: RunningFeatures;
  /** Has the turn path look at a conversation now, as after queueing a message in it. */
  wake(conversationId: string, tenantId: string): void;
  /** Where browsers reach the gateway. */
  baseUrl(): string;
  /** A folder of further integrations, one in each subfolder. */
  integrationsFolder: string | null;
  googleApiRoot: string;
  /** Null without `SMTP_URL`. */
  sendMail: SendMail | null;
}

/** The features that have started, in order. */
export class RunningFeatures {
  private readonly running = new Map<Feature, RunningFeature>();

  async start(feature: Feature, needs: FeatureNeeds): Promise<void> {
    const started = await feature.start(needs);
    this.running.set(feature, started);
    for (const [kind, handler] of Object.entries(started.jobs ?? {})) needs.jobs.handle(kind, handler);
  }

  /** For a feature that builds on another. Ask at the time of use, when all have started. */
  of<Running extends RunningFeature>(feature: Feature<Running>): Running {
    const started = this.running.get(feature);
    if (!started) throw new Error('The feature has not started yet');
    // It is what this very feature's `start` gave.
    return started as Running;
  }

  /** The time zone of a tenant's business, or UTC if no feature knows it. */
  readonly zoneOf = async (tenantId: string): Promise<string> => {
    const zones = await Promise.all(this.all('zoneOf').map((zoneOf) => zoneOf(tenantId)));
    return zones.find(Boolean) ?? 'UTC';
  };

  /** One part of every feature that has started. */
  all<Part extends keyof RunningFeature>(part: Part): NonNullable<RunningFeature[Part]>[] {
    return [...this.running.values()].map((feature) => feature[part]).filter((value) => value != null);
  }
}
