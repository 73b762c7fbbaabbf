import { validate as isUuid } from 'uuid';
import type { Cipher } from '../../platform/cipher.js';
import type { Coordination } from '../../platform/coordination.js';
import type { Database } from '../../platform/database.js';
import type { Log } from '../../platform/log.js';
import { forGateway } from '../../platform/tenant-work.js';
import { pause, repeat } from '../../platform/waiting.js';
import { causeOf } from '../../sdk/cause.js';
import type {
  Channel as Adapter,
  Capabilities,
  Health,
  Network,
  OutgoingFile,
  WebhookRequest,
  WebhookResponse,
} from '../../sdk/channel.js';
import { problem } from '../../sdk/problem.js';
import type { EventLog } from '../events/event-log.js';
import { aliases } from './aliases.js';
import { channelStore } from './channel-store.js';
import { Channel, channelSecretsOwner } from './entities.js';
import { LiveChannel } from './live-channel.js';
import type { ChannelInbox, MarketingChoices, Origin, OwnerReplies } from './origin.js';
import { Relay } from './relay.js';
import { throttledWarn } from './warnings.js';

const RECONCILE_EVERY_MS = 5000;
const ATTACHED_AT_A_TIME = 25;
const ATTACH_EVERY_MS = 100;
const CONNECTED = { state: { $ne: 'disconnected' } } as const;

const BY_DEFAULT: Required<Capabilities> = {
  push: true,
  stream: false,
  writeFirst: true,
  files: false,
  receipts: false,
  templates: false,
};

export interface RegistrySetup {
  database: Database;
  coordination: Coordination;
  cipher: Cipher;
  eventLog: EventLog;
  log: Log;
  networks: Network[];
  publicUrl: string | null;
  inbox: ChannelInbox;
  ownerReplies(): OwnerReplies[];
  marketingChoices(): MarketingChoices[];
  file(tenantId: string, id: string): Promise<OutgoingFile | null>;
}

/** Enough of a channel's row to tell whether it has changed. `written` is the transaction that last wrote it. */
interface Glance {
  id: string;
  written: string;
  state: string;
  reason: string | null;
}

/** The connected channels of all tenants, kept open in this process, so a message costs no look-up. */
export class ChannelRegistry {
  private readonly live = new Map<string, LiveChannel>();
  private written = new Map<string, string>();
  private stopReconciling: (() => Promise<void>) | undefined;
  private stopped = false;

  private readonly relay: Relay;

  constructor(private readonly setup: RegistrySetup) {
    this.relay = new Relay(setup.coordination, setup.log, (id) => {
      const channel = this.live.get(id);
      return (channel?.heldHere && channel.local) || undefined;
    });
  }

  start(): void {
    const { coordination, log } = this.setup;
    const onFailure = (error: unknown): void => log.warn({ err: error }, 'Cannot read the channels');
    let first = true;
    this.stopReconciling = repeat(
      RECONCILE_EVERY_MS,
      async (signal) => {
        await this.reconcile();
        if (first) await this.attachAgain(signal);
        first = false;
      },
      onFailure,
    );
    coordination.subscribe('channels-changed', (id) => {
      forGateway(() => this.refresh(id).then((channel) => this.superviseIfNeeded(channel), onFailure));
    });
  }

  /** Stops fetching messages. Replies can still be sent. */
  async stop(): Promise<void> {
    this.stopped = true;
    await this.stopReconciling?.();
    await Promise.all([...this.live.values()].map((channel) => channel.stop()));
  }

  network(kind: string): Network | undefined {
    return this.setup.networks.find((network) => network.kind === kind);
  }

  kindsThatCan(capability: keyof Capabilities): string[] {
    return this.setup.networks
      .filter(({ can }) => can?.[capability] ?? BY_DEFAULT[capability])
      .map(({ kind }) => kind);
  }

  /** The API, which has no channel, and a channel that is gone have the defaults. */
  async can(channelId: string | null, capability: keyof Capabilities): Promise<boolean> {
    const channel = channelId ? (this.live.get(channelId) ?? (await this.find(channelId))) : undefined;
    return (channel && this.network(channel.row.kind)?.can?.[capability]) ?? BY_DEFAULT[capability];
  }

  webhookUrl({ id, kind }: Channel): string | null {
    if (!this.network(kind)?.usesWebhook) return null;
    return this.setup.publicUrl && `${this.setup.publicUrl}/webhooks/${kind}/${id}`;
  }

  /** Undefined when the channel is disconnected or gone. */
  async find(id: string): Promise<LiveChannel | undefined> {
    return this.live.get(id) ?? (isUuid(id) ? this.refresh(id) : undefined);
  }

  async receive(kind: string, id: string, request: WebhookRequest): Promise<WebhookResponse> {
    const channel = this.live.get(id) ?? (await this.find(id));
    return channel?.row.kind === kind && channel.local?.receive
      ? await channel.local.receive(request)
      : { status: 404 };
  }

  async refresh(id: string): Promise<LiveChannel | undefined> {
    const row = await this.setup.database.em().findOne(Channel, { id, ...CONNECTED });
    if (row) return this.adopt(row);
    await this.drop(id);
    return undefined;
  }

  /** Null when the row's secrets were sealed under another key. */
  private open(row: Channel, report: (health: Health) => void): Adapter | null {
    const { database, cipher, inbox, ownerReplies, marketingChoices } = this.setup;
    const network = this.network(row.kind);
    const secrets = row.secrets && cipher.open(row.secrets, channelSecretsOwner(row));
    if (!network || !secrets) return null;
    const url = this.webhookUrl(row);
    const origin: Origin = {
      tenantId: row.tenantId,
      agentId: row.agentId,
      channelId: row.id,
      externalType: network.externalType,
      account: `${row.kind}:${row.accountId}`,
    };
    return network.open(
      {
        account: { id: row.accountId, name: row.name },
        secrets: JSON.parse(secrets),
        options: row.options,
        webhook: url ? { url, secret: cipher.derive(`webhook:${row.id}:${secrets}`) } : null,
      },
      {
        accept: (messages) => inbox.fromChannel(origin, messages),
        moveChat: (from, to) => inbox.moveChat(origin, from, to),
        lastHeardFrom: (chat) => inbox.lastHeardFrom(origin, chat),
        deliveryFailed: (deliveryId, reason) => inbox.deliveryFailed(origin, deliveryId, reason),
        receipts: (receipts) => inbox.receipts(origin, receipts),
        file: (id) => this.setup.file(row.tenantId, id),
        async ownerReplied(message) {
          for (const feature of ownerReplies()) await feature.ownerReplied(origin, message);
        },
        async marketingChosen(chat, choice) {
          for (const feature of marketingChoices()) await feature.marketingChosen(origin, chat, choice);
        },
        ...aliases(database, origin),
        store: channelStore(database, cipher, row, network.externalType),
        report,
        warn: throttledWarn(this.setup.log, row.id),
      },
    );
  }

  /** Catches up with changes whose announcement was lost. It reads in full only the rows that have changed. */
  private async reconcile(): Promise<void> {
    const { database } = this.setup;
    const known = [...this.live.keys()];
    const found = await database.query<Glance>(
      "select id, xmin::text as written, state, reason from channels where state <> 'disconnected'",
    );
    const ids = found.filter((glance) => !this.isCurrent(glance)).map(({ id }) => id);
    const changed = { id: { $in: ids }, ...CONNECTED };
    if (ids.length > 0)
      for (const row of await database.em().find(Channel, changed, { disableIdentityMap: true }))
        this.adopt(row);
    this.written = new Map(found.map(({ id, written }) => [id, written]));

    for (const id of known) if (!this.written.has(id)) await this.refresh(id);
    for (const channel of this.live.values()) this.superviseIfNeeded(channel);
  }

  /** A state that this process failed to store differs from the row's, although the row has not changed. */
  private isCurrent({ id, written, state, reason }: Glance): boolean {
    const row = this.live.get(id)?.row;
    return this.written.get(id) === written && row?.state === state && (row.reason ?? null) === reason;
  }

  /** After a start the public URL may be another. It goes a few at a time, since each is a call to a service. */
  private async attachAgain(signal: AbortSignal): Promise<void> {
    for (const [index, channel] of [...this.live.values()].entries()) {
      if (index > 0 && index % ATTACHED_AT_A_TIME === 0) await pause(ATTACH_EVERY_MS, signal);
      if (signal.aborted) return;
      channel.supervise();
    }
  }

  private superviseIfNeeded(channel: LiveChannel | undefined): void {
    if (this.stopped || !channel) return;
    if (channel.local?.listen || channel.row.state !== 'connected') channel.supervise();
  }

  adopt(row: Channel): LiveChannel {
    const known = this.live.get(row.id);
    if (known && known.row.revision === row.revision) Object.assign(known.row, row);
    if (known && known.row.revision >= row.revision) return known;

    void known?.stop();
    const channel = new LiveChannel(row, (report) => this.open(row, report), this.relay, this.setup);
    this.live.set(row.id, channel);
    if (!channel.adapter) {
      const unreadable = problem(
        'token_unreadable',
        'Its token was saved under another TURNO_SECRET_KEY. Connect the channel again.',
      );
      void channel.report({ state: 'error', ...causeOf(unreadable) });
    }
    return channel;
  }

  private async drop(id: string): Promise<void> {
    const channel = this.live.get(id);
    this.live.delete(id);
    await channel?.stop();
  }
}
