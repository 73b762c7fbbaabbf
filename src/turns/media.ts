import type { Switchboard } from '../channel-host/switchboard.js';
import type { Image } from '../engine/model.js';
import type { TranscriptStep } from '../engine/steps.js';
import type { ModelSource } from '../providers/model-source.js';
import type { Attachment } from '../sdk/message.js';

export interface MediaRequest {
  tenantId: string;
  contactId: string;
  channelId: string | null;
  signal: AbortSignal;
}

export class Media {
  constructor(
    readonly switchboard: Switchboard,
    readonly models: ModelSource,
  ) {}

  async transcribe(_attachment: Attachment, _request: MediaRequest): Promise<TranscriptStep> {
    return { type: 'transcript', text: '', error: 'No transcription model is set up.', durationMs: 0 };
  }

  async images(_attachments: Attachment[], _request: MediaRequest): Promise<Image[]> {
    return [];
  }
}
