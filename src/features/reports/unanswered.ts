import { MAX_EXAMPLE_LENGTH } from '../../core/agents/intent-input.js';
import { groupAlike } from '../../engine/language/intents/likeness.js';
import { oneOf } from '../../engine/language/sentence.js';
import { eachPaced } from '../../engine/pace.js';
import { textKey } from '../../engine/text.js';
import type { Database } from '../../platform/database.js';

/** How many distinct spellings are read, before those that are alike are merged. */
const SPELLINGS_READ = 5000;
const MAX_SIMILAR = 20;

/** Customers' messages that ask the same, and that had no answer of the agent's own. */
export interface UnansweredMessage {
  /** Their commonest spelling. */
  text: string;
  count: number;
  /** How many of them ended in "I don't know". A model answered the rest. */
  unknown: number;
  /** Other wordings, commonest first. */
  similar: string[];
}

/**
 * How a model, or a flow that sets no reason, says that it does not know. It is matched by the database, in any case.
 * A dot stands for a letter with an accent and for either apostrophe, whatever the database's locale.
 */
const DOES_NOT_KNOW = oneOf`
  (i|we) (really |honestly )?(do not|don.t) know|(i|we)( am|.m| are|.re) not (sure|certain)|found no [^.]*nothing else
  (i|we) (do not|don.t) have (an answer|(that|this|any|enough|the|its|a) (\w+ )?(info|detail|answer|price|data)|info|details|access)|(i|we) have no (answer|info|details)
  (could not|couldn.t|cannot|can.t|unable to|not able to|did not|didn.t) (answer|help (you )?with that|find (any |that |this |the )?(info|answer|detail|anything))
  no (lo )?s[eéÉ]([.,;!]|$| (si|cu.l|cu.nto|cu.ndo|d.nde|c.mo|qu.|decirte|eso|ese|esa|el precio|la respuesta) )|no lo s[eéÉ]|no sabr.a|desconozco|no estoy segur
  no (tengo|tenemos|cuento con|contamos con|dispongo de|encontr.|encuentro|pude encontrar) ((una|la|esa|esta|ese|este|el|su|suficiente|m.s) )?(respuesta|informaci.n|datos?|detalles?|precio|acceso)
  no encontr. [^.]*ni otra informaci|no (puedo|pude) (responder|ayudar(te|le) con eso)`;

/** Each of those has one of these. Most replies have none, and are spared the far slower pattern. */
const DENIES = 'no |n.t |unable|desconozco';

/** `inPeriod` is a condition on runs, with its `values`. */
export async function findUnanswered(
  database: Database,
  inPeriod: string,
  values: unknown[],
  unknownOnly: boolean,
): Promise<UnansweredMessage[]> {
  const spellings = await database.query<Omit<UnansweredMessage, 'similar'>>(
    `select text, count(*)::int as count, count(*) filter (where is_unknown)::int as unknown
     from (
       select left(input_message, ${MAX_EXAMPLE_LENGTH}) as text, path, created_at,
         path = 'fallback' or coalesce(reason_code, '') in ('no_answer', 'no_provider', 'over_budget', 'empty_answer')
           or exists (select from jsonb_array_elements(replies) reply
             where reply ->> 'text' ~* '${DENIES}' and reply ->> 'text' ~* $${values.length + 1}) as is_unknown
       from runs
       where ${inPeriod} and path in ('llm', 'fallback', 'flow') and audience = 'customer'
         and coalesce(reason_code, '') not in ('no_text', 'throttled', 'agent_inactive')
       offset 0) turn
     where is_unknown ${unknownOnly ? '' : `or path = 'llm'`}
     group by 1 order by bool_or(is_unknown) desc, 2 desc, max(created_at) desc limit ${SPELLINGS_READ}`,
    [...values, DOES_NOT_KNOW],
  );
  const merged = new Map<string, (typeof spellings)[number]>();
  await eachPaced(spellings, ({ text, count, unknown }) => {
    const key = textKey(text);
    const commonest = merged.get(key) ?? { text, count: 0, unknown: 0 };
    merged.set(key, {
      text: commonest.text,
      count: commonest.count + count,
      unknown: commonest.unknown + unknown,
    });
  });
  const groups = await groupAlike([...merged.values()].sort((a, b) => b.count - a.count));
  return groups
    .map((group) => ({
      text: group[0].text,
      count: group.reduce((sum, { count }) => sum + count, 0),
      unknown: group.reduce((sum, { unknown }) => sum + unknown, 0),
      similar: group.slice(1, MAX_SIMILAR + 1).map(({ text }) => text),
    }))
    .sort((a, b) => Math.sign(b.unknown) - Math.sign(a.unknown) || b.count - a.count);
}
