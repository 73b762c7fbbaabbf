import type { RunnableAgent } from '../core/agents/compiled-versions.js';
import type { Earlier } from '../core/conversations/referred.js';
import { isOverBudget, MatchBudget } from '../engine/budget.js';
import type { CompiledFlow } from '../engine/flow/compile.js';
import { isQuestion } from '../engine/flow/shape.js';
import type { FlowState } from '../engine/flow/state.js';
import type { References } from '../engine/references.js';
import { ruleFor } from '../engine/rule-answer.js';
import { textKey } from '../engine/text.js';
import { builtInText, type TextName } from '../engine/texts.js';
import type { Outcome } from '../engine/turn-types.js';
import type { Database } from '../platform/database.js';
import { typedIndex } from '../sdk/in-words.js';
import type { Reply } from '../sdk/message.js';
import { loadReferences } from './sql/load-references.js';
import type { WaitingMessage } from './sql/load-work.js';

/** A message as its turn is to take it. */
export interface Understood {
  /** A chosen button's label is its text. */
  message: WaitingMessage;
  references: References;
  /** The place in the flow to take it at. */
  flow: FlowState;
  /** Set when the agent must not act on it, with what the customer is told. */
  answer?: Outcome;
}

type Offer = Extract<Earlier, { id: string }>;

interface Situation {
  agent: RunnableAgent;
  flow: FlowState;
  message: WaitingMessage;
  /** The flow's latest replies that had buttons, newest first. */
  offers: Reply[];
}

/** Reads a message against the one that it quotes, edits or presses a button of. */
export async function understand(
  database: Database,
  agent: RunnableAgent,
  flow: FlowState,
  waiting: WaitingMessage,
  { inSession }: { inSession: boolean },
): Promise<Understood> {
  const { referred, offers = [], lastOffer } = (await loadReferences(database, waiting.id)) ?? {};
  if (!referred) return { message: waiting, flow, references: {} };
  const situation = { agent, flow, message: waiting, offers };
  const { quoted, edited, referral } = referred;
  const offer = quoted?.id ? quoted : undefined;
  const index = referred.index ?? chosenInQuote(waiting, quoted);
  const label = (index !== null && offer?.buttons?.[index]) || waiting.text;
  const message = { ...waiting, text: label, pressedButton: waiting.pressedButton || index !== null };
  // A press on the latest buttons in a model's history needs no reminding of them.
  const obvious = index !== null && lastOffer && (inSession || offer?.seq === waiting.noticeSeq);
  const references: References = {
    about: (quoted ? offer?.about : message.noticeAbout) ?? undefined,
    button: index === null || !offer ? undefined : (offer.values?.[index] ?? label),
    quoted: quoted && !obvious ? { text: quoted.text } : undefined,
    edits: edited ? { text: edited.text } : undefined,
    referral: referral ?? undefined,
  };
  // An ad's click may come with no text, and still wants an answer.
  if (referral && !message.text && message.attachments.every(({ kind }) => kind === 'other'))
    message.text = referral.title ?? referral.body ?? referral.url ?? '';

  const understood = { message, references, flow };
  if (edited) {
    const fresh = await mayTakeEdit(situation, edited);
    return fresh ? understood : { ...understood, answer: told('edited', situation) };
  }
  if (offer?.kind === 'notice') {
    // A button that is about no booking or offer, such as a broadcast's "Book now", may lead into the flow's first menu.
    const dropped = index === null || (offer.about !== null && !offer.about.broadcast);
    return { ...understood, flow: withoutQuestion(flow, { dropped }) };
  }
  if (index === null) return understood;
  const place = await placeForPress(situation, offer, label);
  return place ? { ...understood, flow: place } : { ...understood, answer: told('expired', situation) };
}

/** The button that a quote picks by its label or its number. */
function chosenInQuote(
  { text, attachments, pressedButton }: WaitingMessage,
  quoted: Earlier | null,
): number | null {
  if (!quoted || attachments.length > 0) return null;
  // A button that an earlier release sent comes as its label, which may well be a number.
  const number = pressedButton ? null : typedIndex(text);
  // A list that Turno no longer has is still not the newest one.
  if (quoted.id === null)
    return number !== null && (!quoted.text || quoted.text.includes(`\n${number + 1}. `)) ? number : null;
  const buttons = quoted.buttons ?? [];
  const named = buttons.findIndex((label) => textKey(label) === textKey(text));
  if (named >= 0) return named;
  return number !== null && buttons[number] !== undefined ? number : null;
}

/** Where in the flow a button's label means what its message offered. Null when there is no such place any more. */
async function placeForPress(
  situation: Situation,
  offer: Offer | undefined,
  label: string,
): Promise<FlowState | null> {
  const { agent, flow } = situation;
  if (offer && (!agent.flow || isStillAsked(situation, offer, label))) return flow;

  // What a rule or an operator offered stands by itself, and answers no question that was asked since.
  const aside = withoutQuestion(flow, { dropped: true });
  if (offer && (offer.kind === 'operator' || offer.path === 'rule'))
    return (flow.seq ?? 0) > offer.seq ? withoutQuestion(flow, { dropped: false }) : flow;
  if (offer && agent.flow && isFirstMenu(agent.flow, offer)) return withoutQuestion(flow, { dropped: false });
  const rule = await ruleOf({ ...situation, flow: aside }, label);
  // A number in a quote of a lost list has no label for a rule to answer.
  return rule && (offer || situation.message.pressedButton) ? aside : null;
}

/** The flow has not moved since the offer, or waits at the very same question. */
function isStillAsked({ flow, offers, message }: Situation, offer: Offer, label: string): boolean {
  if (offer.kind !== 'reply' || offer.path === 'rule') return false;
  const { seq = 0, at, silence } = message.flow ?? {};
  // A follow-up has the number of the question that it followed, but has moved the flow on.
  const overtaken = silence?.seq === offer.seq && (silence.lastRun ?? offer.sourceId) !== offer.sourceId;
  // The stored place is gone from `flow` when the session has ended, or a notice has dropped its question.
  if (offer.contactId === message.contactId && seq <= offer.seq && !overtaken)
    return seq < offer.seq || !at || flow.at !== null;
  const latest = offers.find(({ buttons }) => buttons.includes(label));
  const open = flow.at?.offers.some((offered) => offered.label === label) ?? false;
  return open && latest !== undefined && isSame(latest, offer);
}

function isSame({ text, buttons, values }: Reply, offer: Offer): boolean {
  return (
    text.includes(offer.text) &&
    JSON.stringify([buttons, values ?? null]) === JSON.stringify([offer.buttons, offer.values])
  );
}

/** Whether these are the buttons of a question that the flow starts with, which people scroll back to. */
function isFirstMenu({ entry, nodes }: CompiledFlow, { buttons, values }: Offer): boolean {
  const reached = new Set([entry]);
  for (const id of reached) {
    const node = nodes.get(id);
    if (!node) continue;
    if (
      (node.type === 'booking' || node.type === 'shop') &&
      values?.every((value) => value.startsWith('menu:'))
    )
      return true;
    if (isQuestion(node)) {
      if ('buttons' in node && JSON.stringify(node.buttons) === JSON.stringify(buttons)) return true;
    } else for (const { to } of node.edges ?? []) reached.add(to);
  }
  return false;
}

/** With `dropped`, the message does not answer the flow's first question either. */
function withoutQuestion(flow: FlowState, { dropped }: { dropped: boolean }): FlowState {
  return { ...flow, at: null, detour: null, dropped: dropped || undefined };
}

/**
 * A model is told that it reads an edit, but a flow would take it for the answer to its next question, and a rule
 * would run its tool again. So those get it only if they did nothing with the first text.
 */
async function mayTakeEdit(situation: Situation, edited: Earlier): Promise<boolean> {
  const { agent, flow, message } = situation;
  if (edited.id !== null && edited.path === 'fallback' && edited.seq === message.seq - 1) return true;
  const rule = await ruleOf(situation, message.text);
  if (rule) return rule.action?.type !== 'tool';
  return !agent.flow || agent.flow.nodes.get(flow.at?.node ?? '')?.type === 'prompt';
}

/** The rule that would answer this text. */
export async function ruleOf(
  situation: Pick<Situation, 'agent' | 'flow'>,
  text: string,
): Promise<RunnableAgent['rules'][number] | undefined> {
  try {
    return situation.agent.rules[await ruleFor(situation, text, new MatchBudget(text))];
  } catch (error) {
    if (isOverBudget(error)) return undefined;
    throw error;
  }
}

/** The built-in text, and then again the question that is open, if it has buttons. */
function told(name: TextName, { agent, flow, message, offers }: Situation): Outcome {
  const text = builtInText(name, { customer: message.language, agent: agent.config.language });
  const labels = flow.at?.offers.map(({ label }) => label) ?? [];
  const question = offers.find(({ buttons }) => JSON.stringify(buttons) === JSON.stringify(labels));
  return {
    path: 'flow',
    status: 'success',
    replies: [{ text, buttons: [] }, ...(question ? [question] : [])],
  };
}
