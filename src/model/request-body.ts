import type { ChatCompletionCreateParams } from 'openai/resources/chat/completions';
import { ModelError, type ModelRequest } from '../engine/model.js';
import { type Recipient, wireHistory } from './history.js';
import { withImages } from './images.js';
import { wireName } from './tool-names.js';

const MAX_TOOLS = 128;

const NOT_OVERRIDABLE = ['model', 'messages', 'tools', 'stream', 'stream_options'];
const REFUSED_WITHOUT_TOOLS = ['tool_choice', 'parallel_tool_calls'];
const OTHER_LIMIT_NAME = new Map([
  ['max_tokens', 'max_completion_tokens'],
  ['max_completion_tokens', 'max_tokens'],
]);

interface Target extends Recipient {
  model: string;
  extraBody: Record<string, unknown>;
}

/**
 * The body of a Chat Completions request. It sets no token limit and no temperature of its own, because reasoning
 * models fail on both.
 */
export function requestBody(request: ModelRequest, target: Target): ChatCompletionCreateParams {
  const { system, messages, tools } = request;
  if (tools.length > MAX_TOOLS) {
    throw new ModelError(
      `the agent has ${tools.length} tools and providers accept at most ${MAX_TOOLS}; give it fewer`,
    );
  }

  const body: ChatCompletionCreateParams = {
    ...extraFields(target, tools.length > 0),
    model: target.model,
    messages: withImages(wireHistory(messages, target), request, target.quirks),
  };
  if (system.trim()) body.messages.unshift({ role: 'system', content: system.toWellFormed() });

  if (tools.length > 0) {
    body.tools = tools.map(({ name, description, parameters }) => ({
      type: 'function',
      function: { name: wireName(name), description: description.toWellFormed(), parameters },
    }));
    if (target.quirks.has('no-reasoning-with-tools')) body.reasoning_effort = 'none';
  }
  if (!request.onText || target.quirks.has('refuses-streaming')) return body;
  return target.quirks.has('refuses-stream-options')
    ? { ...body, stream: true }
    : { ...body, stream: true, stream_options: { include_usage: true } };
}

function extraFields({ extraBody, quirks }: Target, hasTools: boolean): Record<string, unknown> {
  const dropped = hasTools ? NOT_OVERRIDABLE : [...NOT_OVERRIDABLE, ...REFUSED_WITHOUT_TOOLS];
  const renames = quirks.has('other-token-limit-name') ? OTHER_LIMIT_NAME : undefined;

  return Object.fromEntries(
    Object.entries(extraBody)
      .filter(([name]) => !dropped.includes(name))
      .map(([name, value]) => [renames?.get(name) ?? name, value]),
  );
}
