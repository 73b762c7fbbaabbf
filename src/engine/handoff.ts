import type { Reply } from '../sdk/message.js';
import { needsCheck } from './guards/check-reply.js';
import { languageOf } from './short-words.js';
import type { ToolStep } from './steps.js';
import { valueAt } from './template.js';
import { builtInText, hasTexts, type Languages, spokenLanguage } from './texts.js';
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
  return [...said, { text: builtInText('handoff', noticeLanguages(turn, said)), buttons: [] }];
}

/** The day and the time at which the team is back, in words. */
export type BackAt = (language: 'en' | 'es') => [date: string, time: string];

/** The replies of a handoff outside the team's hours. They end with when it is back, in place of the usual notice. */
export function awayReplies(turn: Turn, replies: Reply[], back?: BackAt): Reply[] {
  const notices = ['en', 'es'].map((agent) => builtInText('handoff', { customer: null, agent }));
  const said = replies.filter(({ text }) => !notices.includes(text));
  return [...said, { text: awayText(noticeLanguages(turn, said), back), buttons: [] }];
}

/** Says that the team is away, and when it is back if that is known. */
export function awayText(languages: Languages, back?: BackAt): string {
  const [date, time] = back?.(spokenLanguage(languages)) ?? [];
  if (!date || !time) return builtInText('away', languages);
  return builtInText('awayUntil', languages)
    .replace('{date}', date)
    .replace('{time}', time)
    .replace(' las 1:', ' la 1:');
}

/** The language that the channel gives for a message's author, or else that of its words. */
export function customerLanguage({
  language,
  text,
}: {
  language: string | null;
  text: string;
}): string | null {
  return hasTexts(language) ? language : languageOf(text);
}

function noticeLanguages({ message, agent }: Turn, said: Reply[]): Languages {
  const customer = customerLanguage(message) ?? languageOf(said.map((reply) => reply.text).join(' '));
  return { customer, agent: agent.config.language };
}

/** What the model wrote beside a call of the tool, even a refused one, or beside the call that led a flow to it. */
function modelTextBeforeHandoff({ trace }: Turn): string | undefined {
  const replies = trace.soFar.filter((step) => step.type === 'model');
  return replies.findLast(
    ({ text, calls }, index) =>
      text.trim() && calls.some(({ name }) => name === HANDOFF_TOOL || index === replies.length - 1),
  )?.text;
}
