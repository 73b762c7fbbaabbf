import type { ChannelRegistry } from '../core/channels/registry.js';
import type { ModelSource } from '../core/providers/model-source.js';
import { type Image, ModelError } from '../engine/model.js';
import type { TranscriptStep } from '../engine/steps.js';
import { withDeadline } from '../model/deadline.js';
import { imageFrom } from '../model/images.js';
import { audioFormat } from '../model/transcription.js';
import { Stopwatch } from '../platform/stopwatch.js';
import { ChannelError } from '../sdk/channel.js';
import { type Attachment, MAX_MESSAGE_LENGTH } from '../sdk/message.js';

const MIB = 2 ** 20;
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

/** Fetches what a customer attached, and makes it something that the engine can use. No file is kept. */
export class Media {
  constructor(
    private readonly registry: ChannelRegistry,
    private readonly models: ModelSource,
  ) {}

  async transcribe(attachment: Attachment, request: MediaRequest): Promise<TranscriptStep> {
    const watch = new Stopwatch();
    const result = await this.hear(attachment, request).catch((error: unknown) => ({
      text: '',
      error: `The audio was not transcribed. ${causeOf(error, request.signal)}`,
    }));
    return { type: 'transcript', ...result, durationMs: watch.elapsedMs };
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

  private async hear(attachment: Attachment, request: MediaRequest): Promise<{ text: string }> {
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
    return { text };
  }

  private async download(
    attachment: Attachment,
    { channelId, signal }: MediaRequest,
    { maxBytes, ms }: { maxBytes: number; ms: number },
  ): Promise<Buffer> {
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
