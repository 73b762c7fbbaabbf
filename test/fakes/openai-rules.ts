import { isDeepStrictEqual } from 'node:util';
import { Ajv2020 } from 'ajv/dist/2020.js';

/**
 * - `openai`: the rules that all dialects share.
 * - `reasoning`: no `max_tokens`, no temperature, and tools only with `reasoning_effort: "none"`.
 * - `mistral`: call ids of nine alphanumerics, no `max_completion_tokens`, no user right after a tool.
 * - `deepseek`: returns `reasoning_content`, and wants it on every assistant message when there are tools.
 * - `gemini`: signs the first call of a reply, and wants signatures on the calls of the current turn.
 * - `alternating`: a chat template that refuses two user or two assistant messages in a row.
 * - `openrouter`: Gemini behind a router. Signatures are in `reasoning_details`, and a cause in `metadata.raw`.
 * - `groq`: refuses a call that does not fit its schema, and gives a stream's usage only in `x_groq`.
 * - `filler`: fills every unused field with an empty value.
 * - `ollama`: reads no more than 4,096 tokens, whatever `num_ctx` says.
 * - `azure`: answers only with `?api-version=` after the path.
 * - `toolless`: refuses any request with tools.
 */
export type Dialect =
  | 'openai'
  | 'reasoning'
  | 'mistral'
  | 'deepseek'
  | 'gemini'
  | 'alternating'
  | 'openrouter'
  | 'groq'
  | 'filler'
  | 'ollama'
  | 'azure'
  | 'toolless';

interface Call {
  id: string;
  type: string;
  function: { name: string; arguments: string };
  extra_content?: { google?: { thought_signature?: string } };
}

interface Message {
  role: string;
  content?: string | null;
  tool_calls?: Call[];
  tool_call_id?: string;
  reasoning_content?: string;
  reasoning_details?: unknown[];
}

export interface ChatBody {
  model: string;
  messages: Message[];
  tools?: { type: string; function: { name: string; description: string; parameters: object } }[];
  [field: string]: unknown;
}

type Refusal = { message: string; param?: string; code?: string } | string | undefined;

const NAME = /^[a-zA-Z_][a-zA-Z0-9_-]{0,63}$/;

export function signatureFor(name: string) {
  return { google: { thought_signature: `signed:${name}` } };
}

/** What the router gives with a reply, and wants back whole with a call. */
export function detailsFor(callId: string | undefined) {
  const format = 'google-gemini-v1';
  return [
    { type: 'reasoning.text', text: 'A private train of thought.', signature: 'c2lnbmVk', format, index: 0 },
    ...(callId
      ? [{ type: 'reasoning.encrypted', data: `sealed:${callId}`, id: callId, format, index: 0 }]
      : []),
  ];
}

/** Groq's error for the first call that does not fit its tool's schema, if there is one. */
export function groqRefusal({ tools = [] }: ChatBody, calls: Call[]) {
  const ajv = new Ajv2020({ strict: false, validateFormats: false });
  for (const { function: call } of calls) {
    const schema = tools.find((tool) => tool.function.name === call.name)?.function.parameters;
    if (schema && isJsonObject(call.arguments) && ajv.validate(schema, JSON.parse(call.arguments))) continue;
    return {
      message: `Tool call validation failed: ${ajv.errorsText()}`,
      code: 'tool_use_failed',
      failed_generation: `{"name": "${call.name}", "arguments": ${call.arguments}}`,
    };
  }
  return undefined;
}

/** Why a provider of this dialect would refuse the request, if it would. */
export function refusalOf(body: ChatBody, dialect: Dialect): Refusal {
  if (!body?.model || !Array.isArray(body.messages) || body.messages.length === 0) {
    return 'The body must be JSON with a model and at least one message.';
  }
  if (body.stream || body.stream_options) return 'This provider does not stream.';

  return (
    checkTools(body) ??
    body.messages.map((message) => checkMessage(message, dialect)).find(Boolean) ??
    checkPairing(body.messages) ??
    DIALECTS[dialect](body)
  );
}

function checkTools(body: ChatBody): Refusal {
  if (!body.tools) {
    const param = ['tool_choice', 'parallel_tool_calls'].find((name) => name in body);
    return param && { message: `'${param}' is only allowed when 'tools' are specified.`, param };
  }
  if (body.tools.length === 0) return { message: "Invalid 'tools': empty array.", code: 'empty_array' };
  if (body.tools.length > 128) {
    return { message: "Invalid 'tools': array too long.", code: 'array_above_max_length' };
  }

  const names = body.tools.map((tool) => tool.function.name);
  if (new Set(names).size < names.length) return 'Tool names must be unique.';
  return checkNames(names);
}

function checkNames(names: string[]): Refusal {
  const bad = names.find((name) => !NAME.test(name));
  return bad === undefined ? undefined : `Invalid function name '${bad}': string does not match pattern.`;
}

function checkMessage(message: Message, dialect: Dialect): Refusal {
  const { role, content, tool_calls: calls } = message;
  if (!['system', 'user', 'assistant', 'tool'].includes(role)) return `Invalid role '${role}'.`;
  if (calls?.length === 0) return "Invalid 'tool_calls': empty array.";
  if ('reasoning_content' in message && dialect !== 'deepseek') {
    return "Property 'reasoning_content' is unsupported.";
  }
  if ('reasoning_details' in message && dialect !== 'openrouter') {
    return "Property 'reasoning_details' is unsupported.";
  }

  const mayBeAbsent = role === 'assistant' && calls && (content === null || content === undefined);
  if (!mayBeAbsent && (typeof content !== 'string' || content === '' || !content.isWellFormed())) {
    return `Invalid content of a ${role} message: expected a non-empty, well-formed string.`;
  }

  for (const call of calls ?? []) {
    if (call.type !== 'function') return "A tool call needs the type 'function'.";
    if (!call.id || call.id.length > 40) return 'A tool call id must have 1 to 40 characters.';
    if (!isJsonObject(call.function.arguments)) return 'Tool call arguments must be a JSON object.';
    if (call.extra_content && dialect !== 'gemini') return "Property 'extra_content' is unsupported.";
  }
  return checkNames((calls ?? []).map((call) => call.function.name));
}

function checkPairing(messages: Message[]): Refusal {
  const unanswered = "'tool_calls' must be followed by tool messages responding to each 'tool_call_id'.";
  const seen = new Set<string>();
  const waiting = new Set<string | undefined>();

  for (const message of messages) {
    if (message.role === 'tool') {
      if (waiting.delete(message.tool_call_id)) continue;
      return "Messages with role 'tool' must be a response to a preceding message with 'tool_calls'.";
    }
    if (waiting.size > 0) return unanswered;

    for (const { id } of message.tool_calls ?? []) {
      if (seen.has(id)) return `Duplicate tool call id '${id}'.`;
      seen.add(id);
      waiting.add(id);
    }
  }
  return waiting.size > 0 ? unanswered : undefined;
}

const DIALECTS: Record<Dialect, (body: ChatBody) => Refusal> = {
  openai: () => undefined,
  groq: () => undefined,
  filler: () => undefined,
  ollama: () => undefined,
  azure: () => undefined,
  toolless: ({ model, tools }) => tools && `${model} does not support tools`,

  openrouter({ messages }) {
    const unsigned = messages
      .slice(messages.findLastIndex(({ role }) => role === 'user'))
      .some(
        ({ tool_calls: calls, reasoning_details: details }) =>
          calls && !isDeepStrictEqual(details, detailsFor(calls[0].id)),
      );
    return unsigned ? 'Function call is missing a thought_signature.' : undefined;
  },

  reasoning(body) {
    if ('max_tokens' in body) {
      const message = "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.";
      return { message, param: 'max_tokens', code: 'unsupported_parameter' };
    }
    if ((body.temperature ?? 1) !== 1) {
      return { message: 'Only the default temperature is supported.', param: 'temperature' };
    }
    if (body.tools && body.reasoning_effort !== 'none') {
      return { message: 'Function tools cannot be used while reasoning.', param: 'reasoning_effort' };
    }
    return undefined;
  },

  mistral({ messages, ...fields }) {
    if ('max_completion_tokens' in fields) return 'max_completion_tokens: Extra inputs are not permitted';
    if (messages.some(({ role }, index) => role === 'user' && messages[index - 1]?.role === 'tool')) {
      return "Unexpected role 'user' after role 'tool'";
    }
    const bad = messages.flatMap((m) => m.tool_calls ?? []).find(({ id }) => !/^[a-zA-Z0-9]{9}$/.test(id));
    return bad && `Tool call id was ${bad.id} but must be a-z, A-Z, 0-9, with a length of 9.`;
  },

  deepseek({ messages, tools }) {
    const missing = messages.some((m) => m.role === 'assistant' && m.reasoning_content === undefined);
    return tools && missing ? 'The reasoning_content in thinking mode must be passed back.' : undefined;
  },

  gemini({ messages }) {
    for (const message of messages.slice(messages.findLastIndex(({ role }) => role === 'user'))) {
      const [first] = message.tool_calls ?? [];
      if (!first) continue;

      const signature = first.extra_content?.google?.thought_signature;
      if (!signature) return 'Function call is missing a thought_signature.';
      const own = signatureFor(first.function.name).google.thought_signature;
      if (signature !== own && signature !== 'skip_thought_signature_validator')
        return 'Corrupted signature.';
    }
    return undefined;
  },

  alternating({ messages }) {
    const repeats = messages.some(({ role }, index) => role !== 'tool' && role === messages[index - 1]?.role);
    return repeats ? 'Conversation roles must alternate user/assistant/user/assistant.' : undefined;
  },
};

function isJsonObject(text: string): boolean {
  try {
    return JSON.parse(text) !== null && text.trimStart().startsWith('{');
  } catch {
    return false;
  }
}
