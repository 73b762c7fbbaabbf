import { defineEntity, type InferEntity } from '@mikro-orm/postgresql';
import { tenantRow } from '../../platform/columns.js';
import type { WeeklyHours } from '../scheduling/index.js';

/** What staff write to each other in a conversation. No customer or model sees it. */
export const Note = defineEntity({
  name: 'Note',
  tableName: 'conversation_notes',
  properties: (p) => ({ ...tenantRow, conversationId: p.uuid(), author: p.text(), text: p.text() }),
});
export type Note = InferEntity<typeof Note>;

export const SavedReply = defineEntity({
  name: 'SavedReply',
  tableName: 'saved_replies',
  properties: (p) => ({ ...tenantRow, name: p.text(), text: p.text() }),
});
export type SavedReply = InferEntity<typeof SavedReply>;

/** When people answer. A tenant with no row has someone at all times. */
export const TeamHours = defineEntity({
  name: 'TeamHours',
  tableName: 'team_hours',
  properties: (p) => ({ tenantId: p.uuid().primary(), timezone: p.text(), hours: p.json<WeeklyHours[]>() }),
});
export type TeamHours = InferEntity<typeof TeamHours>;
