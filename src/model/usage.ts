import { z } from 'zod';
import type { ModelRequest, Tokens } from '../engine/model.js';
import { isObject } from './json.js';

/** Far above any context window, and low enough for a turn's total to fit a 32-bit column. */
const MAX_TOKENS = 100_000_000;

/** Ollama's context, unless its operator sets another. Older versions have half of it. */
const SMALL_CONTEXT = 4096;

const count = z.coerce
  .number()
  .nonnegative()
  .catch(0)
  .transform((tokens) => Math.min(Math.round(tokens), MAX_TOKENS));

const Usage = z.object({ prompt_tokens: count, completion_tokens: count, total_tokens: count });

/** The tokens that a response, an error or a chunk of a stream reports. Zero where it does not say. */
export function reportedTokens(body: unknown): Tokens {
  if (!isObject(body)) return { input: 0, output: 0 };
  return largerTokens(readUsage(body.usage), readUsage(isObject(body.x_groq) && body.x_groq.usage));
}

function readUsage(given: unknown): Tokens {
  if (!isObject(given)) return { input: 0, output: 0 };
  const { prompt_tokens: input, completion_tokens: written, total_tokens: total } = Usage.parse(given);
  // Gemini and Grok bill reasoning, yet count it only in the total.
  return { input, output: Math.max(written, total - input) };
}

/** Joins two token reports of one call. A later one may be all zeros, so the larger counts hold. */
export function largerTokens(a: Tokens, b: Tokens): Tokens {
  return { input: Math.max(a.input, b.input), output: Math.max(a.output, b.output) };
}

/**
 * The reported tokens, or an estimate for output that came with no count, which must not be a way around the budget.
 */
export function tokensOrEstimate(reported: Tokens, request: ModelRequest, outputLength: number): Tokens {
  if (reported.input > 0) return reported;
  const { system, messages, tools } = request;
  const input = Math.ceil(JSON.stringify([system, messages, tools]).length / 4);
  return largerTokens(reported, { input, output: Math.ceil(outputLength / 4) });
}

/** A warning if the server seems to have cut the request to fit a small context, which Ollama does in silence. */
export function truncationWarning(
  { input }: Tokens,
  sent: { messages: unknown; tools?: unknown },
): string | null {
  if (input < SMALL_CONTEXT / 4 || input > SMALL_CONTEXT) return null;
  // Few texts have more than five characters to a token. Images and signatures are not read as text.
  const text = JSON.stringify([sent.messages, sent.tools], (key, value) =>
    /^(image_url|extra_content|reasoning_\w+)$/.test(key) ? undefined : value,
  );
  if (text.length / 5 <= SMALL_CONTEXT) return null;
  return `the provider read only ${input} tokens of about ${Math.round(text.length / 4)}, so the model may have missed instructions (for Ollama, raise OLLAMA_CONTEXT_LENGTH)`;
}
