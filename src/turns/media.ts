import type { ChannelRegistry } from '../core/channels/registry.js';
import { StoredFile } from '../core/files/entities.js';
import type { FileStore } from '../core/files/store.js';
import type { ModelSource } from '../core/providers/model-source.js';
import { type Image, ModelError } from '../engine/model.js';
import type { TranscriptStep } from '../engine/steps.js';
import { withDeadline } from '../model/deadline.js';
import { imageFrom } from '../model/images.js';
import { audioFormat } from '../model/transcription.js';
import type { Database } from '../platform/database.js';
import { Stopwatch } from '../platform/stopwatch.js';
import { ChannelError } from '../sdk/channel.js';
import { fileTooLarge } from '../sdk/download.js';
import { type Attachment, MAX_MESSAGE_LENGTH } from '../sdk/message.js';
import { MIB } from '../sdk/outgoing-file.js';
import { problem } from '../sdk/problem.js';

/** Over half an hour of a voice note. */
const MAX_AUDIO_BYTES = 10 * MIB;
const MAX_IMAGE_BYTES = 5 * MIB;
/** A full album. */
const MAX_IMAGES = 10;
/** As base64, this stays under the 20 MB that providers take in one request. */
const MAX_BYTES_OF_ALL_IMAGES = 12 * MIB;
/** For a voice note, or for all the images of a turn. */
const DOWNLOAD_MS = 20_000;

export interface MediaRequest {
  tenantId: string;
  contactId: string;
  channelId: string | null;
  signal: AbortSignal;
}

/** Fetches what a customer attached, and makes it something that the engine can use. */
export class Media {
  constructor(
    private readonly database: Database,
    private readonly files: FileStore,
    private readonly registry: ChannelRegistry,
    private readonly models: ModelSource,
  ) {}

  /** The words, or the reason why there are none, are also stored with the file. */
  async transcribe(attachment: Attachment, request: MediaRequest): Promise<TranscriptStep> {
    const watch = new Stopwatch();
    const { text, failure } = await this.hear(attachment, request).then(
      (text) => ({ text, failure: undefined }),
      (error: unknown) => ({
        text: '',
        failure: problem('not_transcribed', 'The audio was not transcribed. {cause}', {
          cause: causeOf(error, request.signal),
        }),
      }),
    );
    if (attachment.file) {
      const file = { tenantId: request.tenantId, id: attachment.file };
      await this.database.retry(() =>
        failure
          ? this.database
              .em()
              .nativeUpdate(StoredFile, { ...file, status: { $ne: 'lost' } }, { problem: failure })
          : this.database.em().nativeUpdate(StoredFile, file, { transcript: text }),
      );
    }
    return { type: 'transcript', text, error: failure?.message, durationMs: watch.elapsedMs };
  }

  /** Those that can be had, in order. One at a time, so that a turn never holds more than its limit. */
  async images(attachments: Attachment[], request: MediaRequest): Promise<Image[]> {
    const images: Image[] = [];
    const deadline = performance.now() + DOWNLOAD_MS;
    let room = MAX_BYTES_OF_ALL_IMAGES;

    for (const attachment of attachments.slice(0, MAX_IMAGES)) {
      const limits = {
        maxBytes: Math.min(MAX_IMAGE_BYTES, room),
        ms: Math.round(deadline - performance.now()),
      };
      if (limits.ms <= 0 || request.signal.aborted) break;
      const image = await this.download(attachment, request, limits).then(imageFrom, (error: unknown) => {
        if (error instanceof ChannelError || request.signal.aborted) return null;
        throw error;
      });
      if (!image) continue;
      images.push(image);
      room -= image.bytes.length;
    }
    return images;
  }

  private async hear(attachment: Attachment, request: MediaRequest): Promise<string> {
    // First, so that nothing is downloaded in vain.
    const transcriber = await this.models.transcriber(request);
    const format = audioFormat(attachment.mimeType ?? 'audio/ogg');
    if (!format) throw new ModelError('Its format is none of Ogg, MP3, M4A, WAV, FLAC and WebM.');

    const bytes = await this.download(attachment, request, { maxBytes: MAX_AUDIO_BYTES, ms: DOWNLOAD_MS });
    const text = await transcriber({ ...format, bytes }, request.signal);
    if (!text) throw new ModelError('The model heard no words in it.');
    if (text.length > MAX_MESSAGE_LENGTH) {
      throw new ModelError(`Its text is longer than a message may be (${MAX_MESSAGE_LENGTH} characters).`);
    }
    return text;
  }

  /** From the database if it has been kept, and else from its service. Throws a `ChannelError`. */
  async download(
    attachment: Attachment,
    { tenantId, channelId, signal }: MediaRequest,
    { maxBytes, ms }: { maxBytes: number; ms: number },
  ): Promise<Buffer> {
    const kept = attachment.file && (await this.files.read(tenantId, attachment.file));
    if (kept && kept.bytes.length > maxBytes) throw fileTooLarge(maxBytes);
    if (kept) return kept.bytes;

    const channel = channelId ? (await this.registry.find(channelId))?.local : undefined;
    const download = channel?.download?.bind(channel);
    if (!download || !attachment.ref) {
      throw new ChannelError('refused', 'The channel is disconnected, or gave no way to fetch the file.');
    }
    const expired = () => new ChannelError('unreachable', 'The download took too long.');
    return withDeadline(signal, ms, expired, (signal) => download(attachment, { maxBytes, signal }));
  }
}

/** Anything else, such as the database being away, is for the turn to deal with. */
function causeOf(error: unknown, signal: AbortSignal): string {
  if (error instanceof ModelError || error instanceof ChannelError) return error.message;
  if (signal.aborted) return 'The turn reached its time limit.';
  throw error;
}
