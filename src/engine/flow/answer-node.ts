import { BOOKING_TEXTS } from '../booking/texts.js';
import { callTool, type Means } from '../dialogue-means.js';
import { endIfHandedOff, HANDOFF_TOOL } from '../handoff.js';
import { settingOf } from '../language/locale.js';
import { read } from '../language/read.js';
import { lookUp } from '../lookup/look-up.js';
import { languageOf } from '../short-words.js';
import { spokenLanguage } from '../texts.js';
import { languagesOf } from '../turn-types.js';

/**
 * Answers the turn's message from the shared records and the documents, or says that it does not know. One that asks
 * for a person gets one. `buttons` follow every reply but a list of records, whose names are its buttons.
 */
export async function runAnswerNode(
  means: Means,
  unknown: string | undefined,
  buttons: string[],
): Promise<void> {
  const { turn, ports } = means;
  const { message, agent } = turn;
  const { config } = agent;
  message.language = languageOf(message.text) ?? message.language;
  const language = spokenLanguage(languagesOf(turn));
  const { wants, answer, question } = read(message.text, settingOf(config, ports.now()));
  if (wants.includes('person') && config.handoff_enabled)
    endIfHandedOff(await callTool(means, HANDOFF_TOOL, { reason: 'They asked for a person.' }));

  const found = answer === 'yes' ? undefined : await lookUp(means, message.text);
  if (found) {
    const { items, ...reply } = found;
    turn.replies.push({ ...reply, buttons: items.length > 1 ? items.map(({ name }) => name) : buttons });
  } else if (answer === 'yes' || (wants[0] === 'thanks' && !question && message.text.length < 40)) {
    turn.replies.push({ text: BOOKING_TEXTS.welcome[language], buttons: [] });
  } else {
    turn.unanswered = true;
    turn.replies.push({ text: unknown ?? BOOKING_TEXTS.no_answer[language], buttons });
  }
}
