import { z } from 'zod';
import { type EntryFile, MAX_FILES } from '../../../channels/web/widget/protocol.js';
import { Message } from '../../core/conversations/entities.js';
import { deliveryIdOf, keyOfEntry } from '../../core/conversations/outgoing.js';
import { readTranscript, type TranscriptEntry } from '../../core/conversations/transcript.js';
import type { FeatureNeeds } from '../../core/feature.js';
import { uploadedAttachments } from '../../core/files/attachments.js';
import type { StoredFile } from '../../core/files/entities.js';
import { kindOf } from '../../core/files/file-type.js';
import type { Upload } from '../../core/files/store.js';
import { refusal } from '../../platform/errors.js';
import { type Input, languageTag, NOT_BLANK, parseInput, says } from '../../platform/input.js';
import { forTenant } from '../../platform/tenant-work.js';
import { MAX_MESSAGE_LENGTH } from '../../sdk/message.js';
import { Limits, type Visit } from './limits.js';
import { ANY_ORIGIN } from './settings.js';
import { isSigned, readSignedVisitor, signingSecretOwner } from './signed-visitors.js';
import { findSite, type Site } from './site.js';
import { VisitorTokens } from './visitor-tokens.js';

/** How far back a visitor can read. */
const HISTORY = 200;

const messageInput = z
  .strictObject({
    key: z
      .string()
      .regex(/^[\w-]{1,64}$/, says('bad_message_key', 'must be 1 to 64 letters, digits, - or _')),
    // Not Zod's `max`, which counts an emoji as one and would let through a text that is then cut.
    text: z
      .string()
      .trim()
      .refine(
        (text) => text.length <= MAX_MESSAGE_LENGTH,
        says('message_too_long', 'must be at most {maximum} characters', { maximum: MAX_MESSAGE_LENGTH }),
      ),
    pressed_button: z.boolean().default(false),
    button: z.strictObject({ entry: z.string().max(100), index: z.int().min(0).max(100) }).optional(),
    files: z.array(z.string().max(100)).max(MAX_FILES).default([]),
    language: z.string().max(100).optional(),
  })
  .refine(({ text, files }) => text || files.length > 0, { path: ['text'], error: NOT_BLANK });

const uploaderOf = ({ site, visitor }: Visit): { tenantId: string; uploader: string } => ({
  tenantId: site.tenantId,
  uploader: `${site.channelId}:${visitor}`,
});

/** A summary of a visitor's conversation, which is cheap to read and changes whenever their page must. */
export interface ChatStatus {
  conversationId: string | null;
  /** Different whenever the transcript has grown. */
  mark: string;
  /** The id of the message that waits for its answer. */
  answering: string | null;
  answeredBy: 'person' | 'agent' | 'nobody';
  /** They asked for a person, and none has taken the conversation. */
  waiting: boolean;
  /** When they last began anew. What was said before is not shown. */
  restartedAt: string | null;
}

// An idle stream costs this one row for each heartbeat.
const STATUS = `
  select c.id as "conversationId",
    concat_ws(' ', c.revision, c.last_seq, (select count(*) from outgoing where conversation_id = c.id and kind <> 'reply')) as mark,
    (select message_id from inbox where conversation_id = c.id order by seq limit 1) as answering,
    case when c.handoff_until > now() then 'person' when a.status = 'active' then 'agent' else 'nobody' end as "answeredBy",
    (c.handoff_until > now() and c.handoff_operator is not null) is not true
      and exists (select from handoff_requests where conversation_id = c.id and dealt_at is null) as waiting,
    to_json(c.restarted_at) as "restartedAt"
  from channels ch
    join agents a on a.id = ch.agent_id
    left join conversations c
      on c.agent_id = a.id and c.external_type = 'web' and c.external_ref = $4 and c.audience = 'customer'
  where ch.tenant_id = $1 and ch.id = $2 and ch.revision = $3 and ch.state <> 'disconnected'`;

// The new revision fences out a turn in flight, which would put the old session back.
const RESTART = `
  update conversations set session_id = null, restarted_at = clock_timestamp(), revision = revision + 1
  where tenant_id = $1 and agent_id = $2 and external_type = 'web' and external_ref = $3 and audience = 'customer'`;

/** All that a visitor can do. They have no key: their token names them, and the chat's limits hold them. */
export class Visitors {
  private readonly tokens: VisitorTokens;
  private readonly limits: Limits;

  constructor(private readonly needs: FeatureNeeds) {
    this.tokens = new VisitorTokens(needs.cipher);
    this.limits = new Limits(needs.database, needs.cipher);
  }

  /** Finds a chat. `foreignOrigin` is the page that asks, unless that is the gateway's own. */
  async site(tenant: string, agent: string, foreignOrigin: string | undefined): Promise<Site> {
    const site = await findSite(this.needs.database, tenant, agent);
    const allowed = site.settings.allowed_origins;
    if (!foreignOrigin || allowed.includes(foreignOrigin) || allowed.includes(ANY_ORIGIN)) return site;
    throw refusal(
      'forbidden',
      'origin_not_allowed',
      '{origin} may not use this chat. Add it to allowedOrigins with connectWeb.',
      { origin: foreignOrigin.slice(0, 300) },
    );
  }

  /** Gives a new visitor their token. */
  async admit(site: Site, address: string): Promise<string> {
    await forTenant(site, () => this.limits.newVisitor(site, address));
    return this.tokens.issue(site.channelId);
  }

  identify(site: Site, authorization: string | undefined, address: string): Visit {
    if (!authorization || !isSigned(authorization))
      return { site, visitor: this.tokens.verify(site.channelId, authorization), address };
    const { agentId, sealedSecret } = site;
    const secret = sealedSecret && this.needs.cipher.open(sealedSecret, signingSecretOwner({ id: agentId }));
    const signed = readSignedVisitor(authorization, secret);
    // Two agents may serve two sites, each with a user number 1.
    return { site, visitor: `${signed.user}@${agentId}`, address, signed };
  }

  /** Stores a message, and gives its key. */
  async send(visit: Visit, input: Input<typeof messageInput>): Promise<string> {
    const {
      key,
      text,
      language,
      pressed_button: pressedButton,
      button,
      files,
    } = parseInput(messageInput, input);
    const pressed = button && keyOfEntry(button.entry);
    const { site, visitor, signed } = visit;
    const { tenantId, agentId, channelId } = site;
    await forTenant(site, () => this.limits.message(visit));
    const account = `web:${agentId}`;
    const em = this.needs.database.em();
    const isRepeatOf = async (id: string): Promise<boolean> =>
      (await em.count(Message, { tenantId, id, dedupeKey: `${account}:${visitor}:${key}` })) > 0;
    const attachments = await forTenant(site, () =>
      uploadedAttachments(em, uploaderOf(visit), files, isRepeatOf),
    );
    if (signed?.phone || signed?.email)
      await this.needs.proofs.record({
        ...signed,
        tenantId,
        externalType: 'web',
        sender: visitor,
        language: languageTag.safeParse(language).data,
      });
    await this.needs.inbox.fromChannel(
      { tenantId, agentId, channelId, externalType: 'web', account },
      // One visitor's key must not shadow another's.
      [
        {
          dedupeKey: `${visitor}:${key}`,
          chat: visitor,
          sender: { id: visitor, name: signed?.name, language },
          text,
          pressedButton,
          button: pressed ? { deliveryId: deliveryIdOf(pressed), index: button.index } : undefined,
          attachments,
        },
      ],
    );
    this.needs.events.announce(visitor, { type: 'changed' });
    return key;
  }

  /** Ends the visitor's session. They stay the same contact, with their bookings and their place in the queue. */
  async restart(visit: Visit): Promise<void> {
    const { site, visitor } = visit;
    await forTenant(site, async () => {
      await this.limits.message(visit);
      await this.needs.database.query(RESTART, [site.tenantId, site.agentId, visitor]);
    });
    this.needs.events.announce(visitor, { type: 'changed' });
  }

  /** Called before an upload's bytes are read. */
  async admitFile(visit: Visit): Promise<void> {
    if (!visit.site.settings.allow_files)
      throw refusal('forbidden', 'chat_takes_no_files', 'This chat takes no files.');
    await forTenant(visit.site, () => this.limits.file(visit));
  }

  /** Stores a file, which the visitor's next message can name. */
  async upload(visit: Visit, upload: Upload): Promise<EntryFile> {
    const { database, files } = this.needs;
    const store = (): Promise<StoredFile> =>
      database.transaction((em) => files.add(em, uploaderOf(visit), upload));
    return this.shown(await forTenant(visit.site, store));
  }

  /** The files of entries of the visitor's own transcript. */
  async filesOf({ site }: Visit, entries: TranscriptEntry[]): Promise<EntryFile[]> {
    const ids = entries.flatMap(({ files }) => files);
    return (await forTenant(site, () => this.needs.files.byIds(site.tenantId, ids))).map((file) =>
      this.shown(file),
    );
  }

  /** Takes a place for a stream, and returns what gives it back. */
  openStream(visit: Visit): Promise<() => void> {
    return forTenant(visit.site, () => this.limits.stream(visit));
  }

  /** Undefined once the chat is off or has new settings. */
  async status({ site, visitor }: Visit): Promise<ChatStatus | undefined> {
    const values = [site.tenantId, site.channelId, site.revision, visitor];
    return (await forTenant(site, () => this.needs.database.query<ChatStatus>(STATUS, values)))[0];
  }

  async transcript({ site }: Visit, { conversationId, restartedAt }: ChatStatus): Promise<TranscriptEntry[]> {
    if (!conversationId) return [];
    const conversation = { tenantId: site.tenantId, id: conversationId };
    const all = await forTenant(site, () =>
      readTranscript(this.needs.database, conversation, { last: HISTORY }),
    );
    return restartedAt ? all.filter(({ createdAt }) => createdAt > new Date(restartedAt)) : all;
  }

  private shown({ id, name, mimeType, size }: StoredFile): EntryFile {
    return { id, name, kind: kindOf(mimeType), size, path: this.needs.fileLinks.path(id) };
  }
}
