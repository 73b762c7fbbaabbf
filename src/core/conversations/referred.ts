import type { About } from '../../engine/references.js';
import type { RunPath } from '../../engine/turn-types.js';
import type { Quote, Referral } from '../../sdk/message.js';
import { ENTRY_ID, type OutgoingKey, type OutgoingKind } from './outgoing.js';

/** A quote is looked for among this many of the customer's messages, and what was said between them. */
const REACH = 1000;

/** What a customer's message refers to, as it is stored in `messages.refers`. */
export interface Refers {
  quoted?: Quote;
  button?: OutgoingKey & { index: number };
  edits?: string;
  referral?: Referral;
}

/** An earlier message of the same conversation. Of one that Turno does not have, only the text that came with the quote. */
export type Earlier =
  | { id: null; text: string }
  | {
      id: string;
      kind: 'customer' | OutgoingKind;
      sourceId: string;
      seq: number;
      contactId: string | null;
      text: string;
      buttons: string[] | null;
      values: string[] | null;
      about: About | null;
      /** What answered it, or wrote it. */
      path: RunPath | null;
    };

/** `Refers` with the messages that it names looked up. */
export interface Referred {
  /** The message that it quotes, or whose button it pressed. */
  quoted: Earlier | null;
  /** The place of the pressed button, and its label. */
  index: number | null;
  label: string | null;
  edited: Earlier | null;
  referral: Referral | null;
}

const earlier = (rows: string): string => `
  (select to_jsonb(found) || jsonb_build_object('path', (select path from runs where id = "sourceId")) from (${rows} limit 1) found)`;

/**
 * SQL for the `Referred` of the row `m` of `messages`, or null. It is looked up when it is read, so a quote needs
 * no copy of a text that retention would miss, and finds a reply that was marked as sent only afterwards.
 */
export function referredSql(m: string): string {
  // A service's id is unique only in its chat on its account. A button's id comes from the customer's app.
  const near = `conversation_id = ${m}.conversation_id and channel_id = ${m}.channel_id and seq >= ${m}.seq - ${REACH}`;
  const theirs = (serviceId: string): string =>
    earlier(`select id, 'customer' as kind, id as "sourceId", seq, contact_id as "contactId", text from messages
      where ${near} and seq < ${m}.seq and service_id = ${serviceId} order by seq desc`);
  const ours = (where: string): string =>
    earlier(`select ${ENTRY_ID} as id, kind, source_id as "sourceId", seq, contact_id as "contactId", about,
        coalesce(shown, reply) -> 'text' as text, coalesce(shown, reply) -> 'buttons' as buttons, reply -> 'values' as values
      from outgoing where ${where}`);
  const quotedId = `${m}.refers #>> '{quoted,serviceId}'`;
  const pressed = `source_id = (${m}.refers #>> '{button,sourceId}')::uuid and position = (${m}.refers #>> '{button,position}')::int
    and conversation_id is not distinct from ${m}.conversation_id`;
  const unknown = `'{"id": null, "text": ""}'::jsonb`;

  return `case when ${m}.refers is not null then (
    select jsonb_build_object('quoted', quoted, 'index', index, 'label', quoted -> 'buttons' -> index,
      'referral', ${m}.refers -> 'referral',
      'edited', case when ${m}.refers ? 'edits' then coalesce(${theirs(`${m}.refers ->> 'edits'`)}, ${unknown}) end)
    from (
      select (${m}.refers #>> '{button,index}')::int as index, case
        when ${m}.refers ? 'button' then coalesce(${ours(pressed)}, ${unknown})
        when ${m}.refers ? 'quoted' then
          coalesce(${ours(`${near} and seq <= ${m}.seq and ${quotedId} = any(service_ids) order by seq desc`)}, ${theirs(quotedId)}, ${unknown})
            || ((${m}.refers -> 'quoted') - 'serviceId')
        end as quoted
      offset 0) target) end`;
}
