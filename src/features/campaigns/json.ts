import type { Audience } from './audience.js';
import type { Broadcast, ConsentEntry } from './entities.js';
import type { Lane } from './lanes.js';
import type { Recipient, Results } from './results.js';

export function consentJson({ granted, via, source, author, createdAt }: ConsentEntry): object {
  return { granted, via, source, author: author ?? null, created_at: createdAt };
}

export function broadcastJson(row: Broadcast): object {
  const { text, buttons, files = [], template } = row.reply;
  return {
    id: row.id,
    agent_id: row.agentId,
    name: row.name,
    tags: row.tags,
    text,
    buttons,
    files,
    template: template
      ? { name: template.name, language: template.language, parameters: template.parameters }
      : null,
    status: row.status,
    reason: row.hold?.message ?? null,
    starts_at: row.startsAt ?? null,
    ended_at: row.endedAt ?? null,
    created_at: row.createdAt,
  };
}

export function audienceJson({ agreed, reachable, asTemplate, leftOut }: Audience): object {
  const left_out = leftOut.map(({ problem, count }) => ({ reason: problem.message, count }));
  return { agreed, reachable, as_template: asTemplate, left_out };
}

export function resultsJson({ optedOut, ...results }: Results): object {
  return { ...results, opted_out: optedOut };
}

export function recipientJson({
  broadcastId,
  contactId,
  status,
  problem,
  answered,
  optedOut,
}: Recipient): object {
  const reason = problem?.message ?? null;
  return { broadcast_id: broadcastId, contact_id: contactId, status, reason, answered, opted_out: optedOut };
}

export function limitsJson({ id, name, perSecond, perDay }: Lane): object {
  return { channel_id: id, name, per_second: perSecond, per_day: perDay };
}
