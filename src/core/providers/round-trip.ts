import { randomInt } from 'node:crypto';
import {
  addTokens,
  type ChatMessage,
  FailedTries,
  type Model,
  ModelError,
  type ModelReply,
  type Tokens,
  type ToolSpec,
} from '../../engine/model.js';

const LIMIT_MS = 45_000;
/** A call, its result and the answer take two. A model may call once more before it answers. */
const MAX_REQUESTS = 3;

/** It has an optional field, as most real tools do. */
const TOOL: ToolSpec = {
  name: 'get_test_code',
  description: 'Gives the code of a connection test.',
  parameters: {
    type: 'object',
    properties: {
      test: { type: 'string', description: 'The name of the test.' },
      note: { type: 'string', description: 'A remark, if there is one.' },
    },
    required: ['test'],
  },
};

export interface ProviderTest {
  ok: boolean;
  /** The model's answer, or what failed and why. */
  message: string;
  durationMs: number;
}

/** Has a model call a tool, read the result and answer with it, as a turn would. It gives the tokens spent too. */
export async function roundTrip(
  model: Model,
  extraBody: Record<string, unknown>,
  limitMs = LIMIT_MS,
): Promise<ProviderTest & { tokens: Tokens }> {
  const started = Date.now();
  const signal = AbortSignal.timeout(limitMs);
  let tokens: Tokens = { input: 0, output: 0 };

  async function ask(messages: ChatMessage[], tools: ToolSpec[]): Promise<ModelReply | { error: string }> {
    const failed = new FailedTries();
    try {
      const system = 'This is a test of the connection.';
      const reply = await model.complete({ system, messages, tools, signal, onFailedTry: failed.add });
      tokens = addTokens(tokens, reply.tokens);
      return reply;
    } catch (error) {
      if (error instanceof ModelError) return { error: error.message };
      if (!signal.aborted) throw error;
      return { error: failed.endingIn(`the provider gave no answer in ${limitMs / 1000} s`) };
    } finally {
      tokens = addTokens(tokens, failed.tokens);
    }
  }

  const result = (ok: boolean, message: string) => ({
    ok,
    message,
    durationMs: Date.now() - started,
    tokens,
  });
  const toolsFail = (cause: string) =>
    result(
      false,
      `The model answers, but tools fail: ${cause}. Agents that book, search or keep records need a model that can call tools.`,
    );

  const advice = JSON.stringify(extraBody).includes('"num_ctx"')
    ? ' (Ollama ignores num_ctx on /v1; set OLLAMA_CONTEXT_LENGTH where it runs)'
    : '';

  const code = String(randomInt(100, 1000));
  const messages: ChatMessage[] = [
    { role: 'user', text: `Call ${TOOL.name} for the test "turno". Then answer with the code, in digits.` },
  ];
  for (let sent = 0; sent < MAX_REQUESTS; sent++) {
    const reply = await ask(messages, [TOOL]);
    if ('error' in reply) {
      if (sent > 0) return toolsFail(`after the tool's result, ${reply.error}`);
      // The same provider without tools shows whether they are the cause. Its own error would only hide the first.
      const plain = await ask([{ role: 'user', text: 'Answer with the word OK.' }], []);
      return 'error' in plain ? result(false, reply.error) : toolsFail(reply.error);
    }

    const { text, calls, memo, warning } = reply;
    if (calls.length === 0) {
      if (!text) return result(false, warning ?? 'The model answered with no text.');
      if (sent === 0) return toolsFail(warning ?? 'it did not call the tool that it was asked to');
      return text.includes(code)
        ? result(true, text + advice)
        : toolsFail(warning ?? "its answer ignores the tool's result");
    }
    if (calls.some(({ name }) => name !== TOOL.name))
      return toolsFail('it called a tool that does not exist');
    messages.push(
      { role: 'assistant', text, calls, memo },
      ...calls.map(({ id }): ChatMessage => ({ role: 'tool', callId: id, result: JSON.stringify({ code }) })),
    );
  }
  return toolsFail('it kept calling the tool, and never answered');
}
