import { z } from 'zod';
import { ModelError, WastedAnswer } from '../engine/model.js';
import { Endpoint, type ModelAddress } from './endpoint.js';
import { embeddedFailure, explainFailure, Failure } from './failure.js';
import { isFiller, isObject, parseStorable } from './json.js';
import { reportedTokens } from './usage.js';

/** It leaves half of a turn for the answer. */
const TRY_MS = 30_000;

/** Providers go by the file's extension, and several refuse Telegram's own `.oga`. */
const EXTENSIONS = new Map(
  Object.entries({
    ogg: ['ogg', 'opus', 'x-opus+ogg', 'x-vorbis+ogg'],
    mp3: ['mpeg', 'mp3', 'mpeg3'],
    m4a: ['mp4', 'm4a', 'x-m4a'],
    wav: ['wav', 'x-wav', 'wave', 'vnd.wave'],
    flac: ['flac', 'x-flac'],
    webm: ['webm'],
  }).flatMap(([extension, subtypes]) => subtypes.map((subtype) => [`audio/${subtype}`, extension])),
);

export interface AudioFormat {
  type: string;
  fileName: string;
}

const transcription = z.object({
  text: z.string(),
  usage: z
    .object({ total_tokens: z.int32().min(1) })
    .nullable()
    .catch(null),
});

/** The file format to send audio of this MIME type as, or null if providers do not take it. */
export function audioFormat(mimeType: string): AudioFormat | null {
  const type = mimeType.replace(/;.*/s, '').trim().toLowerCase();
  const extension = EXTENSIONS.get(type);
  return extension ? { type, fileName: `voice.${extension}` } : null;
}

/** Asks a provider once for the text of some audio. Rejects with a `ModelError`, or with the signal's reason. */
export async function transcribe(
  settings: ModelAddress,
  audio: AudioFormat & { bytes: Uint8Array },
  signal: AbortSignal,
): Promise<{ text: string; tokens: number }> {
  const apiKey = settings.apiKey?.trim() || null;
  const form = new FormData();
  form.set('model', settings.model);
  form.set('file', new Blob([new Uint8Array(audio.bytes)], { type: audio.type }), audio.fileName);

  let body: unknown;
  try {
    const endpoint = new Endpoint(settings.baseUrl, apiKey, settings.fetch);
    body = parseStorable(await endpoint.transcribe(form, signal, TRY_MS));
    return parseTranscription(body);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const { input, output } = reportedTokens(body);
    const message = explainFailure(error, apiKey);
    throw input + output > 0 ? new WastedAnswer(message, input + output) : new ModelError(message);
  }
}

function parseTranscription(body: unknown): { text: string; tokens: number } {
  if (isObject(body) && !isFiller(body.error)) throw embeddedFailure(body.error);

  const parsed = transcription.safeParse(body).data;
  if (!parsed) {
    throw new Failure({
      summary: "the provider's answer holds no transcript",
      advice: 'check that the model is a transcription model',
    });
  }
  // A server that reports no tokens must not be a way around the budget.
  return {
    text: parsed.text.trim(),
    tokens: parsed.usage?.total_tokens ?? Math.ceil(parsed.text.length / 4),
  };
}
