import { crc32 } from 'node:zlib';
import type { Dialect } from './openai-rules.js';

export interface EmbeddingBody {
  model: string;
  input: string | string[];
  encoding_format?: string;
}

const FIELDS = ['model', 'input', 'encoding_format', 'dimensions', 'user'];

/** Fewer characters a token than real text has, so that what passes here passes there. */
export const tokensOf = (texts: string[]) => texts.reduce((sum, text) => sum + Math.ceil(text.length / 3), 0);

/** Why OpenAI would answer 400, if it would. */
export function embeddingRefusal(body: EmbeddingBody): string | undefined {
  if (!body?.model || body.input === undefined) return 'The body must be JSON with a model and an input.';
  const unknown = Object.keys(body).find((field) => !FIELDS.includes(field));
  if (unknown) return `Unrecognized request argument supplied: ${unknown}`;
  if (![undefined, 'float', 'base64'].includes(body.encoding_format)) return 'Invalid encoding_format.';

  const texts = [body.input].flat();
  if (texts.length === 0 || texts.some((text) => typeof text !== 'string' || !text || !text.isWellFormed())) {
    return "'$.input' is invalid.";
  }
  if (texts.length > 2048) return "'$.input' has more than 2048 items.";
  if (texts.some((text) => tokensOf([text]) > 8192))
    return "This model's maximum context length is 8192 tokens.";
  return tokensOf(texts) > 300_000 ? 'A request can have at most 300000 tokens.' : undefined;
}

/** Texts that share words point the same way. */
export function wordVector(text: string, dimensions = 64): number[] {
  const vector = new Array(dimensions).fill(0);
  for (const word of text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []) vector[crc32(word) % dimensions] += 1;
  return vector;
}

/** Only OpenAI's dialect honours base64. The items come last first, since only `index` says which is which. */
export function embeddingList(body: EmbeddingBody, vectors: number[][], dialect: Dialect) {
  const packed = body.encoding_format === 'base64' && dialect === 'openai';
  const tokens = tokensOf([body.input].flat());
  const data = vectors.map((vector, index) => ({
    object: 'embedding',
    index,
    embedding: packed ? Buffer.from(Float32Array.from(vector).buffer).toString('base64') : vector,
  }));
  return {
    object: 'list',
    model: body.model,
    data: data.reverse(),
    usage: { prompt_tokens: tokens, total_tokens: tokens },
  };
}
