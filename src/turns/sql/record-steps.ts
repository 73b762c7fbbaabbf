import type { EntityManager } from '@mikro-orm/postgresql';
import type { Step } from '../../engine/steps.js';
import type { Database } from '../../platform/database.js';

export interface NewSteps {
  conversationId: string;
  revision: number;
  seq: number;
  throughSeq: number;
  version: number;
  steps: Step[];
}

// Two holders that found the same revision cannot both add a step, so each step is recorded once.
const RECORD_STEPS = `
  with fence as (update conversations set revision = revision + 1 where id = $1 and revision = $2 returning id)
  update inbox set version = $4, through_seq = $6, tries = 1, steps = steps || $5::jsonb
  where conversation_id = (select id from fence) and seq = $3 returning seq`;

/**
 * Saves a running turn's new steps. False when the conversation has moved on: the caller must then roll back what it
 * wrote with them.
 */
export async function recordSteps(database: Database, added: NewSteps, em?: EntityManager): Promise<boolean> {
  const { conversationId, revision, seq, throughSeq, version, steps } = added;
  const rows = await database.query(
    RECORD_STEPS,
    [conversationId, revision, seq, version, JSON.stringify(steps), throughSeq],
    em,
  );
  return rows.length > 0;
}
