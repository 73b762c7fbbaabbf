import { LockMode } from '@mikro-orm/postgresql';
import type { ConversationEvents } from '../core/conversations/conversation-events.js';
import { Message } from '../core/conversations/entities.js';
import type { FollowUp } from '../core/conversations/turn-hooks.js';
import { KEEP_JOB } from '../core/files/attachments.js';
import { StoredFile } from '../core/files/entities.js';
import { type FileStore, MAX_FILE_BYTES } from '../core/files/store.js';
import type { Database } from '../platform/database.js';
import { TurnoError } from '../platform/errors.js';
import type { JobRun, Jobs } from '../platform/jobs.js';
import { ChannelError } from '../sdk/channel.js';
import type { Attachment } from '../sdk/message.js';
import { type Problem, problem } from '../sdk/problem.js';
import { storableText } from '../sdk/storable.js';
import type { Media, MediaRequest } from './media.js';

const TRANSCRIBE_JOB = 'transcribe_file';
const DOWNLOAD_MS = 120_000;
/** Each holds a whole file in memory. */
const DOWNLOADS_AT_ONCE = 4;

/** The jobs that transcribe these voice notes for staff, when no agent has listened to them. */
export function transcriptJobs(attachments: Attachment[]): FollowUp[] {
  return attachments.flatMap(({ kind, file }) =>
    file && (kind === 'voice' || kind === 'audio') ? [{ kind: TRANSCRIBE_JOB, key: file, delayMs: 0 }] : [],
  );
}

/** Fetches the files that customers send, beside their turns, so that no answer waits for one. */
export class Keeper {
  constructor(
    private readonly database: Database,
    private readonly files: FileStore,
    private readonly media: Media,
    private readonly events: ConversationEvents,
  ) {}

  register(jobs: Jobs): void {
    jobs.handle(
      KEEP_JOB,
      Object.assign((job: JobRun) => this.keep(job), { atOnce: DOWNLOADS_AT_ONCE }),
    );
    jobs.handle(TRANSCRIBE_JOB, (job) => this.transcribe(job));
  }

  private async keep(job: JobRun): Promise<void> {
    const found = await this.find(job);
    if (!found || found.file.status === 'kept') return;
    const { file, attachment, request } = found;
    try {
      if (!attachment) throw new ChannelError('refused', 'Its message has been deleted.');
      await this.files.requireRoom(file, 1);
      const bytes = await this.media.download(attachment, request, {
        maxBytes: MAX_FILE_BYTES,
        ms: DOWNLOAD_MS,
      });
      await this.database.transaction(async (em) => {
        const missing = { id: file.id, status: { $ne: 'kept' } } as const;
        const locked = await em.findOne(StoredFile, missing, { lockMode: LockMode.PESSIMISTIC_WRITE });
        if (locked)
          await this.files.fill(em, locked, { name: file.name, statedType: attachment.mimeType, bytes });
      });
    } catch (error) {
      const isFinal =
        error instanceof TurnoError || (error instanceof ChannelError && error.kind === 'refused');
      if (isFinal || (job.lastAttempt && !job.signal.aborted)) {
        const lost = { status: 'lost', problem: lossOf(error) } as const;
        await this.database.em().nativeUpdate(StoredFile, { id: file.id, status: { $ne: 'kept' } }, lost);
      }
      if (!isFinal) throw error;
    }
    this.announce(file);
  }

  /** The words also go into the message's run, from which the transcript and a model's history read them. */
  private async transcribe(job: JobRun): Promise<void> {
    const found = await this.find(job);
    if (!found?.attachment || found.file.transcript) return;
    const { text } = await this.media.transcribe(found.attachment, found.request);
    if (!text) job.signal.throwIfAborted();
    else {
      const add = `update runs set input_message = concat_ws(E'\\n', nullif(input_message, ''), $2::text) where id = $1`;
      await this.database.retry(() => this.database.query(add, [found.file.messageId, text]));
    }
    this.announce(found.file);
  }

  /** Null once the file has been deleted. */
  private async find({ tenantId, key, signal }: JobRun): Promise<{
    file: StoredFile;
    attachment?: Attachment;
    request: MediaRequest;
  } | null> {
    const em = this.database.em();
    const file = await em.findOne(StoredFile, { tenantId, id: key });
    if (!file?.contactId) return null;
    const message = await em.findOne(Message, { tenantId, id: file.messageId });
    return {
      file,
      attachment: message?.attachments.find((attachment) => attachment.file === key),
      request: { tenantId, contactId: file.contactId, channelId: message?.channelId ?? null, signal },
    };
  }

  private announce({ conversationId }: StoredFile): void {
    if (conversationId) this.events.announce(conversationId, { type: 'changed' });
  }
}

function lossOf(error: unknown): Problem {
  if (error instanceof TurnoError) return { ...error.problem, message: error.message };
  const cause = error instanceof ChannelError ? storableText(error.message) : "The cause is in Turno's log.";
  return problem('file_not_fetched', 'The file could not be fetched. {cause}', { cause });
}
