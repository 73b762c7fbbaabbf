import type { RunnableAgent } from '../core/agents/compiled-versions.js';
import type { Keywords } from '../core/conversations/turn-hooks.js';
import { isMidTask } from '../engine/flow/standing.js';
import { textKey } from '../engine/text.js';
import type { Outcome } from '../engine/turn-types.js';
import { ruleOf, type Understood } from './references.js';
import type { Work } from './sql/load-work.js';
import { answersFollowUp } from './timeouts.js';

/**
 * Has a feature answer a message that is one of its keywords, such as "STOP". That comes before the agent and before a
 * person who has the conversation. Undefined when it is left to them after all. Unless `isAll`, they answer it too.
 */
export async function answerKeyword(
  keywords: Keywords,
  work: Work,
  agent: RunnableAgent,
  { message, flow, references }: Understood,
): Promise<{ outcome: Outcome; isAll: boolean } | undefined> {
  const { id, contactId, text, language, steps } = message;
  const key = textKey(text);
  // "Baja" may be a button of the question that is open.
  const offered = !work.handedOff && flow.at?.offers.some(({ label }) => textKey(label) === key);
  if (offered || work.audience !== 'customer') return undefined;

  const asked = isMidTask(flow) || agent.flow?.nodes.get(flow.at?.node ?? '')?.type === 'ask';
  const answer = await keywords.answer({
    id,
    tenantId: work.tenantId,
    contactId,
    text,
    about: references.about,
    languages: { customer: language, agent: agent.config.language },
    // Said to a follow-up, "stop" is about being written to, and no answer to its question.
    busy: work.handedOff || (asked && !answersFollowUp(message)),
    agentAnswers: (await ruleOf({ agent, flow }, text)) !== undefined || flowLooksFor(agent, key),
  });
  // A turn that has written something is finished as it began.
  if (answer === null || (answer.isAll && steps.length > 0)) return undefined;
  const path = work.handedOff ? 'human' : 'rule';
  const replies = [{ text: answer.text, buttons: [] }];
  return { outcome: { path, status: 'success', replies }, isAll: answer.isAll };
}

/** Whether a condition of the flow names these words. What it says to customers, such as "write STOP", does not count. */
function flowLooksFor({ config }: RunnableAgent, words: string): boolean {
  const conditions: unknown[] = [];
  JSON.stringify(config.flow, (field, value) =>
    field.endsWith('condition') ? void conditions.push(value) : value,
  );
  const spaced = (text: string): string => ` ${text.replace(/\\+\w|[^\p{L}\p{N}]/gu, ' ')} `;
  return spaced(textKey(JSON.stringify(conditions))).includes(spaced(words));
}
