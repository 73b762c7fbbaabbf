import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { type Caller, requireRole } from '../../core/access/caller.js';
import { Tenant } from '../../core/access/entities.js';
import type { Agent } from '../../core/agents/entities.js';
import { findAgent } from '../../core/agents/find-agent.js';
import type { Channels } from '../../core/channels/channels.js';
import { Channel } from '../../core/channels/entities.js';
import type { Cipher } from '../../platform/cipher.js';
import type { Database } from '../../platform/database.js';
import { type Input, parseInput } from '../../platform/input.js';
import { type WebSettings, webSettings } from './settings.js';
import { SigningSecret, signingSecretOwner } from './signed-visitors.js';

export interface WebChat {
  channel: Channel;
  settings: WebSettings;
  tenantSlug: string;
  /** Its page, from the gateway's root. */
  path: string;
}

const changes = z.record(z.string(), z.unknown());

/** An admin's side of the web channel. */
export class WebChats {
  constructor(
    private readonly database: Database,
    private readonly channels: Channels,
    private readonly cipher: Cipher,
    private readonly baseUrl: () => string,
  ) {}

  /** Null while it is off, unless `evenOff` asks for the settings that it keeps. */
  async get(caller: Caller, agentName: string, evenOff?: boolean | null): Promise<WebChat | null> {
    requireRole(caller, 'admin');
    const agent = await findAgent(this.database.em(), caller, agentName);
    const channel = await this.channelOf(agent);
    return channel && (evenOff || channel.state !== 'disconnected') ? this.describe(agent, channel) : null;
  }

  /** Turns it on. A setting that is left out stays as it is, and null gives it its default. */
  async enable(caller: Caller, agentName: string, input: Input<typeof webSettings> = {}): Promise<WebChat> {
    requireRole(caller, 'admin');
    const agent = await findAgent(this.database.em(), caller, agentName);
    const merged = { ...(await this.channelOf(agent))?.options, ...parseInput(changes, input) };
    const options = parseInput(
      webSettings,
      Object.fromEntries(Object.entries(merged).filter(([, value]) => value !== null)),
    );
    const connection = { kind: 'web', secrets: { agentId: agent.id }, options };
    return this.describe(agent, await this.channels.connect(caller, agent.id, connection));
  }

  /** It replaces the agent's earlier one, whose tokens stop working. */
  async createSigningSecret(caller: Caller, agentName: string): Promise<string> {
    requireRole(caller, 'admin');
    const em = this.database.em();
    const { id, tenantId } = await findAgent(em, caller, agentName);
    const secret = randomBytes(32).toString('base64url');
    await em.upsert(SigningSecret, {
      agentId: id,
      tenantId,
      sealed: this.cipher.seal(secret, signingSecretOwner({ id })),
    });
    await this.endStreams(id);
    return secret;
  }

  /** False if there was none. */
  async deleteSigningSecret(caller: Caller, agentName: string): Promise<boolean> {
    requireRole(caller, 'admin');
    const em = this.database.em();
    const { id, tenantId } = await findAgent(em, caller, agentName);
    const deleted = await em.nativeDelete(SigningSecret, { tenantId, agentId: id });
    await this.endStreams(id);
    return deleted > 0;
  }

  pageUrl({ path }: WebChat): string {
    return `${this.baseUrl()}${path}`;
  }

  /** It names the agent by id, so that a new slug breaks no site. */
  snippet({ tenantSlug, channel }: WebChat): string {
    return `<script src="${this.baseUrl()}/widget.js" data-tenant="${tenantSlug}" data-agent="${channel.agentId}" async></script>`;
  }

  /** A stream lasts only while its channel's revision does, and its token is checked again when it reopens. */
  private async endStreams(agentId: string): Promise<void> {
    await this.database.query(
      "update channels set revision = revision + 1 where agent_id = $1 and kind = 'web'",
      [agentId],
    );
  }

  private channelOf({ tenantId, id: agentId }: Agent): Promise<Channel | null> {
    return this.database.em().findOne(Channel, { tenantId, agentId, kind: 'web' });
  }

  private async describe(agent: Agent, channel: Channel): Promise<WebChat> {
    const { slug: tenantSlug } = await this.database.em().findOneOrFail(Tenant, { id: agent.tenantId });
    const settings = webSettings.parse(channel.options);
    return { channel, settings, tenantSlug, path: `/chat/${tenantSlug}/${agent.slug}` };
  }
}
