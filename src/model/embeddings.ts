import { z } from 'zod';
import { ModelError, WastedAnswer } from '../engine/model.js';
import { jsonIn } from '../sdk/lenient.js';
import { Endpoint, type ModelAddress } from './endpoint.js';
import { embeddedFailure, explainFailure, Failure } from './failure.js';
import { isFiller, isObject } from './json.js';
import { reportedTokens } from './usage.js';

export const MAX_TEXTS_A_CALL = 32;
const MAX_DIMENSIONS = 4096;
/** Room for a full call of the longest vectors, printed one number a line. */
const MAX_RESPONSE_MIB = 6;

interface Embeddings {
  /** In the order of the texts, and all of one length. */
  vectors: number[][];
  tokens: number;
}

/** The provider would not take these texts, and may take fewer or shorter ones. */
export class TextsRefused extends ModelError {}

const embeddingList = z.object({
  data: z.array(z.object({ index: z.int().nullish(), embedding: z.array(z.number()).min(1) })),
  usage: z
    .object({ total_tokens: z.int().min(1) })
    .nullable()
    .catch(null),
});

/** Asks a provider once for the embeddings of texts. Rejects with a `ModelError`, or with the signal's reason. */
export async function embed(
  settings: ModelAddress,
  texts: string[],
  signal: AbortSignal,
  ms: number,
): Promise<Embeddings> {
  const { baseUrl, model } = settings;
  const apiKey = settings.apiKey?.trim() || null;
  let body: unknown;
  try {
    const endpoint = new Endpoint(baseUrl, apiKey, settings.fetch, MAX_RESPONSE_MIB);
    // Not `parseStorable`, whose visit to every number would take longer than the call.
    body = jsonIn(await endpoint.embed({ model, input: texts }, signal, ms));
    return parseEmbeddings(body, texts);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const { input, output } = reportedTokens(body);
    if (input + output > 0) throw new WastedAnswer(explainFailure(error, apiKey), input + output);
    const refused = [400, 413, 422].includes(error.details.status ?? 0);
    throw new (refused ? TextsRefused : ModelError)(explainFailure(error, apiKey));
  }
}

function parseEmbeddings(body: unknown, texts: string[]): Embeddings {
  if (isObject(body) && !isFiller(body.error)) throw embeddedFailure(body.error);

  const list = embeddingList.safeParse(body).data;
  // Gemini leaves out an index of 0.
  const vectors = (list?.data ?? [])
    .toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0))
    .map(({ embedding }) => embedding);
  const dimensions = vectors[0]?.length ?? 0;
  if (vectors.length !== texts.length || vectors.some(({ length }) => length !== dimensions)) {
    throw new Failure({
      summary: 'the provider did not answer with one vector for each text, all of one length',
      advice: 'check that the model is an embedding model',
    });
  }
  if (dimensions > MAX_DIMENSIONS) {
    throw new Failure({
      summary: `the model's vectors have ${dimensions} dimensions, and the limit is ${MAX_DIMENSIONS}`,
    });
  }
  // A server that reports no usage must not be a way around the budget.
  return { vectors, tokens: list?.usage?.total_tokens ?? Math.ceil(texts.join('').length / 4) };
}
