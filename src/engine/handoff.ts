import type { Reply } from '../sdk/message.js';
import { needsCheck } from './guards/check-reply.js';
import { languageOf } from './short-words.js';
import type { ToolStep } from './steps.js';
import { valueAt } from './template.js';
import { builtInText, hasTexts } from './texts.js';
import type { Turn } from './turn-types.js';

export const HANDOFF_TOOL = 'handoff_to_human';

/** Thrown inside the engine to end a turn that a person takes from here. The message is the reason. */
export class HandedOff extends Error {}

/** Throws `HandedOff` if the step is a successful call of the handoff tool. */
export function endIfHandedOff({ name, ok, input }: ToolStep): void {
  if (name === HANDOFF_TOOL && ok) throw new HandedOff(String(valueAt(input, 'reason') ?? ''));
}

/** All that a customer reads of a turn that hands off: the model's words, the flow's, and then the notice. */
export function handoffReplies(turn: Turn): Reply[] {
  // A person takes over, so a sentence that would need checking is left to them.
  const words = modelTextBeforeHandoff(turn)
    ?.split(/(?<=[.!?\n])(?=\s)/)
    .filter((sentence) => !needsCheck(turn, sentence))
    .join('')
    .trim();
  // A model speaks only while the turn has no reply, so its words come first.
  const said = words ? [{ text: words, buttons: [] }, ...turn.replies] : turn.replies;
  const { language, text } = turn.message;
  const customer = hasTexts(language)
    ? language
    : (languageOf(text) ?? languageOf(said.map((reply) => reply.text).join(' ')));
  const notice = builtInText('handoff', { customer, agent: turn.agent.config.language });
  return [...said, { text: notice, buttons: [] }];
}

/** What the model wrote beside a call of the tool, even a refused one, or beside the call that led a flow to it. */
function modelTextBeforeHandoff({ trace }: Turn): string | undefined {
  const replies = trace.soFar.filter((step) => step.type === 'model');
  return replies.findLast(
    ({ text, calls }, index) =>
      text.trim() && calls.some(({ name }) => name === HANDOFF_TOOL || index === replies.length - 1),
  )?.text;
}
