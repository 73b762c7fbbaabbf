import { MAX_REPLY_LENGTH } from '../../../core/agents/agent-input.js';
import { Agent } from '../../../core/agents/entities.js';
import { replyOf } from '../../../core/conversations/message-input.js';
import type { Messages } from '../../../core/conversations/messages.js';
import { fillTemplate } from '../../../engine/template.js';
import type { Database } from '../../../platform/database.js';
import { notFound, refusal } from '../../../platform/errors.js';
import { byIdOrSlug } from '../../../platform/slug.js';
import { escapeMarkdown } from '../../../sdk/markdown.js';
import type { Entity } from '../entities.js';
import type { Value } from '../entity-input.js';
import type { StoredRecord } from '../query.js';
import { withReadableTimes } from './readable-times.js';
import type { Action } from './rule-input.js';

export type MessageAction = Extract<Action, { type: 'send_message' }>;

/** The texts of the action that may have placeholders. */
export function textsOf({ text, template }: MessageAction): string[] {
  return [text ?? '', ...(template?.parameters ?? [])];
}

/** Writes to a record's customer, once for its key, and gives the message's id with the fields that had no value. */
export async function messageCustomer(
  { database, messages }: { database: Database; messages: Messages },
  action: MessageAction,
  stored: Record<string, Value>,
  {
    entity,
    contactId,
    record,
    key,
  }: { entity: Entity; contactId: string; record: StoredRecord; key: string },
): Promise<{ id: string; missing: string[] }> {
  const { tenantId } = entity;
  const agent = action.agent
    ? await database.em().findOne(Agent, { tenantId, ...byIdOrSlug(action.agent) })
    : undefined;
  if (agent === null) throw notFound('agent', action.agent ?? '');
  const values = await withReadableTimes(database.em(), entity, stored, { contactId, agent });
  const missing = new Set<string>();
  const fill = (written: string, from: Record<string, unknown>): string => {
    const filled = fillTemplate(written, from, MAX_REPLY_LENGTH);
    for (const field of filled.missing) missing.add(field);
    if (filled.text.trim() && filled.text.length <= MAX_REPLY_LENGTH) return filled.text;
    throw refusal(
      'invalid_input',
      'unfit_message',
      "With the record's values, {text} is empty or over {maximum} characters.",
      { text: JSON.stringify(written.slice(0, 100)), maximum: MAX_REPLY_LENGTH },
    );
  };
  // The text is Markdown, and a record's values are not.
  const escaped = Object.fromEntries(
    Object.entries(values).map(([name, value]) => [
      name,
      typeof value === 'string' ? escapeMarkdown(value) : value,
    ]),
  );
  const { text, buttons, template } = action;
  const reply = replyOf({
    text: text && fill(text, escaped),
    buttons,
    template: template && { ...template, parameters: template.parameters?.map((one) => fill(one, values)) },
  });

  const about = { kind: 'record', id: record.id };
  const notice = { tenantId, contactId, agentId: agent?.id, onlyAgent: Boolean(agent), reply, about, key };
  const id = await database.transaction((em) => messages.send(em, notice));
  return { id, missing: [...missing] };
}
