import { randomUUID } from 'node:crypto';
import type { EntityManager } from '@mikro-orm/postgresql';
import { v7 as uuid } from 'uuid';
import { z } from 'zod';
import { type Caller, requireRole } from '../core/access/caller.js';
import { noTimeoutWaits } from '../core/agents/dry-run.js';
import type { Agent } from '../core/agents/entities.js';
import { findAgent, findVersion } from '../core/agents/find-agent.js';
import { type Audience, Conversation, Message, Run, Session } from '../core/conversations/entities.js';
import { keyReused } from '../core/conversations/message-input.js';
import { API_UPLOADER, uploadedAttachments } from '../core/files/attachments.js';
import { findFiles } from '../core/files/find-files.js';
import type { FileStore } from '../core/files/store.js';
import { fileNames, MAX_FILES } from '../engine/attached.js';
import type { Database } from '../platform/database.js';
import { invalidField, invalidInput, notFound, refusal, type TurnoError } from '../platform/errors.js';
import { filledText, type Input, languageTag, parseInput } from '../platform/input.js';
import { idOrNothing } from '../platform/slug.js';
import { pause } from '../platform/waiting.js';
import { type Attachment, MAX_MESSAGE_LENGTH } from '../sdk/message.js';
import { issueAt } from '../sdk/problem.js';
import type { Inbox } from './inbox.js';
import type { RunWaiter } from './run-waiter.js';
import { type Accepted, MAX_BACKLOG } from './sql/accept.js';
import { isQueued, queueTimeout } from './sql/timeouts.js';
import { TURN_LIMIT_MS } from './turn-taker.js';

const ANONYMOUS = 'anonymous:';
const POLL_MS = 50;

export const runInput = z.strictObject({
  message: z.string().describe(`What the customer wrote, up to ${MAX_MESSAGE_LENGTH} characters.`),
  files: fileNames
    .max(MAX_FILES)
    .nullish()
    .describe('The ids of uploaded files that the customer sends with it.'),
  session_id: z.string().nullish().describe('Goes on with the conversation of an earlier run.'),
  external_ref: filledText(200)
    .nullish()
    .describe('Your own id for the customer. Without it, they are anonymous.'),
  language: languageTag.nullish().describe("The customer's language, for built-in and fallback texts."),
  staff: z.boolean().nullish().describe('The turn may see every row. A run key may not send it.'),
});
const trialInput = runInput.pick({ message: true, files: true, session_id: true, language: true }).extend({
  message: runInput.shape.message.nullish(),
  version: z.int().nullish(),
  timeout: z.boolean().nullish(),
});
const keyInput = z.object({ idempotency_key: filledText(200).nullish() });

interface Request extends Omit<z.infer<typeof runInput>, 'staff'> {
  audience: Audience;
  version: number | null;
  idempotencyKey: string | null;
}

/** The API channel: the caller sends a message down the turn path, and waits for its run. */
export class ApiTurns {
  constructor(
    private readonly database: Database,
    private readonly inbox: Inbox,
    private readonly waiter: RunWaiter,
    private readonly files: FileStore,
    private readonly wake: (conversationId: string, tenantId: string) => void,
  ) {}

  async run(
    caller: Caller,
    agentName: string,
    input: Input<typeof runInput>,
    idempotencyKey?: string | null,
  ): Promise<Run> {
    requireRole(caller, 'run');
    const { staff, ...request } = parseInput(runInput, input);
    const { idempotency_key = null } = parseInput(keyInput, { idempotency_key: idempotencyKey });
    if (staff) requireRole(caller, 'operator');
    const agent = await findAgent(this.database.em(), caller, agentName);
    const inactive = (): TurnoError =>
      refusal(
        'agent_inactive',
        'agent_inactive',
        'The agent "{slug}" is paused or archived. Set its status to active.',
        { slug: agent.slug },
      );
    if (agent.status !== 'active') throw inactive();

    const audience = staff ? 'staff' : 'customer';
    const run = await this.send(caller, agent, {
      ...request,
      audience,
      version: null,
      idempotencyKey: idempotency_key,
    });
    if (run.reasonCode === 'agent_inactive') throw inactive();
    return run;
  }

  /** A real turn on the draft, or on the version given, in a conversation that no customer has. */
  async try(caller: Caller, agentName: string, input: Input<typeof trialInput>): Promise<Run> {
    requireRole(caller, 'admin');
    const request = parseInput(trialInput, input);
    const em = this.database.em();
    const agent = await findAgent(em, caller, agentName);
    const { version } = await findVersion(em, agent, request.version ?? agent.currentVersion);
    const trial = {
      ...request,
      message: request.message ?? '',
      audience: 'trial',
      version,
      idempotencyKey: null,
    } as const;
    return request.timeout ? this.skipWait(agent, trial) : this.send(caller, agent, trial);
  }

  /** Takes a trial's timeout edge now, as if its time had passed. */
  private async skipWait(agent: Agent, request: Request): Promise<Run> {
    const { database } = this;
    const { tenantId } = agent;
    const externalRef = await externalRefOf(database.em(), agent, request);
    if (externalRef === null) throw invalidField('session_id', 'required', 'is required');
    const where = {
      tenantId,
      agentId: agent.id,
      externalType: 'api',
      externalRef,
      audience: 'trial',
    } as const;
    const { id: conversationId } = await database.em().findOneOrFail(Conversation, where);
    const id = uuid();
    await queueTimeout(database, { tenantId, conversationId, id, version: request.version });
    this.wake(conversationId, tenantId);
    const deadline = AbortSignal.timeout(2 * TURN_LIMIT_MS);
    while (!deadline.aborted && (await isQueued(database, conversationId, id))) await pause(POLL_MS);
    const run = await database.em().findOne(Run, { tenantId, id });
    if (!run) throw noTimeoutWaits();
    return run;
  }

  private async send(caller: Caller, agent: Agent, request: Request): Promise<Run> {
    const { message: text, audience, version, idempotencyKey } = request;
    if (!text.trim() && !request.files?.length) throw invalidField('message', 'blank', 'must not be blank');
    if (text.length > MAX_MESSAGE_LENGTH) {
      throw invalidInput(
        [
          issueAt('message', 'message_too_long', 'must be at most {maximum} characters', {
            maximum: MAX_MESSAGE_LENGTH,
          }),
        ],
        'too_large',
      );
    }
    const em = this.database.em();
    const namedRef = await externalRefOf(em, agent, request);
    const ref = namedRef ?? `${ANONYMOUS}${randomUUID()}`;

    const dedupeKey = idempotencyKey && `api:${agent.id}:${audience}:${idempotencyKey}`;
    const attachments = request.files ? await this.attachments(caller, request.files, dedupeKey) : [];

    const [accepted] = await this.inbox.accept([
      {
        tenantId: agent.tenantId,
        agentId: agent.id,
        channelId: null,
        externalType: 'api',
        chat: ref,
        sender: { id: ref, language: request.language ?? undefined },
        audience,
        version,
        dedupeKey,
        text,
        pressedButton: false,
        attachments,
        perMinute: null,
      },
    ]);
    if (!accepted) throw new Error('The message was not accepted');
    if (accepted.refused) {
      throw refusal(
        'session_busy',
        'backlog_full',
        'This conversation already has {most} messages waiting, so this one was not stored. Send it again once they are answered.',
        { most: MAX_BACKLOG },
      );
    }
    if (accepted.duplicate) await checkSameRequest(em, agent, accepted, { text, attachments }, namedRef);
    return this.waiter.waitFor(agent.tenantId, accepted);
  }

  /** A file of the business is copied, so that the customer's goes when they are erased. A run key can name none. */
  private async attachments(
    { tenantId, role }: Caller,
    names: string[],
    dedupeKey: string | null,
  ): Promise<Attachment[]> {
    const em = this.database.em();
    const owner = { tenantId, uploader: API_UPLOADER };
    const find = await findFiles(em, tenantId, role === 'run' ? [] : names);
    const ids: string[] = [];
    for (const name of names) {
      const found = find(name);
      const own = 'id' in found && !found.contactId && (await this.files.read(tenantId, found.id));
      const copy =
        own &&
        (await this.database.transaction((em) =>
          this.files.add(em, owner, { ...own, statedType: own.mimeType }),
        ));
      ids.push(copy ? copy.id : name);
    }
    return uploadedAttachments(
      em,
      owner,
      ids,
      async (id) => dedupeKey !== null && (await em.count(Message, { tenantId, id, dedupeKey })) > 0,
    );
  }
}

/** Null for a new, anonymous contact. */
async function externalRefOf(em: EntityManager, agent: Agent, request: Request): Promise<string | null> {
  const { session_id, external_ref, audience } = request;
  if (session_id === undefined || session_id === null) return external_ref ?? null;
  const ofAgent = { tenantId: agent.tenantId, agentId: agent.id };
  const session = await em.findOne(Session, { ...ofAgent, id: idOrNothing(session_id) });
  const conversation =
    session &&
    (await em.findOne(Conversation, {
      ...ofAgent,
      id: session.conversationId,
      externalType: 'api',
      audience,
    }));
  if (!conversation)
    throw notFound(`${audience} session of this agent's API channel with the id`, session_id);
  if (external_ref && external_ref !== conversation.externalRef) {
    throw invalidField(
      'session_id',
      'session_of_another',
      'belongs to another external_ref; send only one of the two',
    );
  }
  return conversation.externalRef;
}

/** A key that is used again for another request must not hand out the first one's answer. */
async function checkSameRequest(
  em: EntityManager,
  { tenantId }: Agent,
  first: Accepted,
  { text, attachments }: Pick<Message, 'text' | 'attachments'>,
  ref: string | null,
): Promise<void> {
  const message = await em.findOne(Message, { tenantId, id: first.messageId });
  const conversation = await em.findOne(Conversation, { tenantId, id: first.conversationId });
  const sameCustomer =
    ref === null
      ? first.seq === 1 && conversation?.externalRef.startsWith(ANONYMOUS)
      : conversation?.externalRef === ref;
  const names = (files: Attachment[]): string => files.map(({ name }) => name).join('/');
  if (sameCustomer && message?.text === text && names(message.attachments) === names(attachments)) return;
  throw keyReused();
}
