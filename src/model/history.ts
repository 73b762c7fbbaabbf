import { createHash } from 'node:crypto';
import type { ChatMessage } from '../engine/model.js';
import { isObject, parseStorable } from './json.js';
import type { Quirk } from './quirks.js';
import { wireName } from './tool-names.js';

interface WireCall {
  id: string;
  type: 'function';
  function: { name: string; arguments: string };
  extra_content?: unknown;
}

interface WireAssistant {
  role: 'assistant';
  content: string | null;
  tool_calls?: WireCall[];
  reasoning_content?: string;
  reasoning_details?: unknown[];
}

type WireMessage =
  { role: 'user'; content: string } | WireAssistant | { role: 'tool'; tool_call_id: string; content: string };

/** The provider and model that history is being written for. */
export interface Recipient {
  /** Memos that carry another name are left out. */
  provider: string;
  quirks: ReadonlySet<Quirk>;
}

/** Stands in where a provider demands text and there was none. */
const NOTHING = '…';

/** Gemini's documented stand-in, for calls that it did not make itself. */
const UNSIGNED = { google: { thought_signature: 'skip_thought_signature_validator' } };

/** Mistral takes no other form of call id, and everyone else takes this one. */
const PORTABLE_ID = /^[A-Za-z0-9]{9}$/;

/** History in a form that the strictest provider accepts, whichever providers wrote it. */
export function wireHistory(messages: ChatMessage[], recipient: Recipient): WireMessage[] {
  const wire: WireMessage[] = [];
  const ids = new CallIds();

  for (const message of messages) {
    switch (message.role) {
      case 'user':
        // A turn can end on a tool's result, and Mistral refuses a customer's message right after one.
        if (wire.at(-1)?.role === 'tool') {
          wire.push(wireAssistant({ role: 'assistant', text: NOTHING, calls: [] }, ids, recipient));
        }
        wire.push({ role: 'user', content: content(message.text) ?? NOTHING });
        break;
      case 'assistant':
        if (message.text.trim() || message.calls.length > 0)
          wire.push(wireAssistant(message, ids, recipient));
        break;
      case 'tool':
        wire.push({
          role: 'tool',
          tool_call_id: ids.latest(message.callId),
          content: content(message.result) ?? NOTHING,
        });
        break;
      default:
        message satisfies never;
    }
  }
  return recipient.quirks.has('needs-alternating-roles') ? joinNeighbours(wire) : wire;
}

function wireAssistant(
  message: Extract<ChatMessage, { role: 'assistant' }>,
  ids: CallIds,
  { provider, quirks }: Recipient,
): WireAssistant {
  const memo = message.memo?.provider === provider ? message.memo : undefined;
  const extras = new Map(Object.entries(memo?.callExtras ?? {}));
  const needsStandIn = quirks.has('needs-thought-signature');

  const calls = message.calls.map(
    (call, index): WireCall => ({
      // A provider that left a memo may have tied it to its own ids.
      id: ids.assign(call.id, memo !== undefined || PORTABLE_ID.test(call.id)),
      type: 'function',
      function: { name: wireName(call.name), arguments: objectArguments(call.arguments) },
      // Of parallel calls, only the first is signed.
      extra_content: extras.get(call.id) ?? (needsStandIn && index === 0 ? UNSIGNED : undefined),
    }),
  );
  const reasoning = memo?.reasoning ?? (quirks.has('needs-reasoning-content') ? '' : undefined);

  return {
    role: 'assistant',
    content: content(message.text),
    tool_calls: calls.length > 0 ? calls : undefined,
    reasoning_content: quirks.has('refuses-reasoning-content') ? undefined : reasoning,
    reasoning_details: quirks.has('refuses-reasoning-details') ? undefined : memo?.reasoningDetails,
  };
}

/** Text cut in the middle of an emoji is JSON that some providers cannot parse. */
function content(text: string): string | null {
  return text.trim() ? text.toWellFormed() : null;
}

/** Providers parse old arguments too. The call's result already tells the model what was wrong with them. */
function objectArguments(text: string): string {
  return isObject(parseStorable(text)) ? text.toWellFormed() : '{}';
}

function joinNeighbours(messages: WireMessage[]): WireMessage[] {
  const joined: WireMessage[] = [];
  for (const message of messages) {
    const previous = joined.at(-1);
    if (message.role !== 'tool' && previous?.role === message.role) {
      const text = [previous.content, message.content].filter(Boolean).join('\n\n');
      joined[joined.length - 1] = { ...message, content: text };
    } else {
      joined.push(message);
    }
  }
  return joined;
}

/** Ids that are unique in one request, and the same in the next, so that a cached prompt still matches. */
class CallIds {
  private readonly taken = new Set<string>();
  private readonly assigned = new Map<string, string>();

  assign(id: string, acceptable: boolean): string {
    let wire = acceptable ? id : portableId(id);
    for (let repeat = 1; this.taken.has(wire); repeat++) wire = portableId(`${repeat}:${id}`);
    this.taken.add(wire);
    this.assigned.set(id, wire);
    return wire;
  }

  /** Some providers number calls from zero in each reply, so a result belongs to the last call with its id. */
  latest(id: string): string {
    return this.assigned.get(id) ?? id;
  }
}

/** A tool call id that every provider accepts. The same seed gives the same id. */
export function portableId(seed: string): string {
  return createHash('sha256').update(seed).digest('hex').slice(0, 9);
}
