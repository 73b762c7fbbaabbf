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

/** The replies of a handoff outside the team's hours. They end with when it is back, in place of the usual notice. */
export function awayReplies(
  turn: Turn,
  replies: Reply[],
  back?: (language: 'en' | 'es') => [date: string, time: string],
): Reply[] {
  const notices = ['en', 'es'].map((agent) => builtInText('handoff', { customer: null, agent }));
  const said = replies.filter(({ text }) => !notices.includes(text));
  const languages = noticeLanguages(turn, said);
  const [date, time] = back?.(spokenLanguage(languages)) ?? [];
  const text =
    date && time
      ? builtInText('awayUntil', languages)
          .replace('{date}', date)
          .replace('{time}', time)
          .replace(' las 1:', ' la 1:')
      : builtInText('away', languages);
  return [...said, { text, buttons: [] }];
}

function noticeLanguages({ message: { language, text }, agent }: Turn, said: Reply[]): Languages {
  const customer = hasTexts(language)
    ? language
    : (languageOf(text) ?? languageOf(said.map((reply) => reply.text).join(' ')));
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
