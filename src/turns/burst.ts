import type { RunnableAgent } from '../core/agents/compiled-versions.js';
import type { Keywords } from '../core/conversations/turn-hooks.js';
import { isOverBudget, MatchBudget } from '../engine/budget.js';
import { isQuestion } from '../engine/flow/shape.js';
import type { FlowState } from '../engine/flow/state.js';
import { ruleFor } from '../engine/rule-answer.js';
import type { Database } from '../platform/database.js';
import { pause } from '../platform/waiting.js';
import type { Attachment } from '../sdk/message.js';
import { type BurstPart, loadBurst } from './sql/load-burst.js';
import type { WaitingMessage } from './sql/load-work.js';

/** An album's items arrive one by one, with nothing to say which is the last. */
const ALBUM_WINDOW_MS = 1500;
const MAX_MESSAGES = 20;
/** A customer who keeps writing is answered at the latest this many windows after their first message. */
const MAX_WINDOWS = 5;

/** One or more messages that are answered by a single turn. */
export interface Burst {
  text: string;
  attachments: Attachment[];
  /** The last message that is part of it. */
  throughSeq: number;
}

interface Standing {
  agent: RunnableAgent;
  flow: FlowState;
  /** Keywords are looked for in one message at a time, so such a message joins no other. */
  keywords?: Pick<Keywords, 'has'>;
}

type Part = Pick<BurstPart, 'seq' | 'text' | 'attachments' | 'pressedButton' | 'throttled'>;

const albumOf = ({ attachments }: Part): string | undefined => attachments.find(({ album }) => album)?.album;

function merge(first: Part, rest: Part[]): Burst {
  const parts = [first, ...rest];
  return {
    text: parts
      .map(({ text }) => text)
      .filter(Boolean)
      .join('\n'),
    attachments: parts.flatMap(({ attachments }) => attachments),
    throughSeq: (rest.at(-1) ?? first).seq,
  };
}

/** A burst of only this message. */
export function alone(message: WaitingMessage): Burst {
  return merge(message, []);
}

/** Waits for the messages that belong with this one: the rest of its album, or of a quick run that no rule answers. */
export async function gatherBurst(
  database: Database,
  conversationId: string,
  message: WaitingMessage,
  standing: Standing,
): Promise<Burst> {
  const read = (): Promise<BurstPart[]> => loadBurst(database, conversationId, message.seq, MAX_MESSAGES);
  // A resumed turn keeps the messages that it began with.
  const { throughSeq } = message;
  if (throughSeq === message.seq) return alone(message);
  if (throughSeq !== null)
    return merge(
      message,
      (await read()).slice(1).filter(({ seq }) => seq <= throughSeq),
    );

  const { agent, flow } = standing;
  const burstMs = agent.config.burst_window_ms;
  const node = flow.at && agent.flow?.nodes.get(flow.at.node);
  const isFree = node && isQuestion(node) ? async () => false : freeOfRules(standing, message);
  // An API caller waits for each answer, so there is never more to come.
  if (!message.channelId || !(albumOf(message) || (burstMs > 0 && (await isFree(message)))))
    return alone(message);

  for (;;) {
    const [first, ...later] = await read();
    if (!first) return alone(message);
    const { rest, waitMs } = await gather(first, later, burstMs, isFree);
    if (waitMs <= 0 || later.length + 1 >= MAX_MESSAGES) return merge(message, rest);
    // In slices, so that a message which ends the burst is not kept waiting.
    await pause(Math.min(waitMs + 1, 500));
  }
}

/**
 * Tells whether no rule answers a message, trying each once and all on one budget. A message past that budget
 * does not join the burst: it gets a turn and a budget of its own.
 */
function freeOfRules(standing: Standing, first: Part): (part: Part) => Promise<boolean> {
  const budget = new MatchBudget(first.text);
  const known = new Map<number, boolean>();
  return async ({ seq, text, pressedButton }) => {
    if (pressedButton || standing.keywords?.has(text)) return false;
    try {
      const free = known.get(seq) ?? (await ruleFor(standing, text, budget)) < 0;
      known.set(seq, free);
      return free;
    } catch (error) {
      if (isOverBudget(error)) return false;
      throw error;
    }
  };
}

/** Which of the later messages join the first, and how long more may. `isFree`: nothing answers it by itself. */
async function gather(
  first: BurstPart,
  later: BurstPart[],
  burstMs: number,
  isFree: (part: Part) => Promise<boolean>,
): Promise<{ rest: BurstPart[]; waitMs: number }> {
  const quickMs = burstMs > 0 && (await isFree(first)) ? burstMs : 0;
  let last = first;
  let joined = 0;
  let albumItem = albumOf(first) ? first : undefined;

  for (const [index, part] of later.entries()) {
    const album = albumOf(part);
    const sameSender = part.contactId === first.contactId && part.channelId === first.channelId;
    const sameAlbum = albumItem !== undefined && album === albumOf(albumItem);
    const quick = quickMs > 0 && joined === index && last.ageMs - part.ageMs <= quickMs;
    // A text can overtake an album's items. It joins them if another item follows.
    const overtook = albumItem !== undefined && !album;
    // A turn is told only what its first message refers to.
    const joins = sameAlbum || ((quick || overtook) && !part.refers && (await isFree(part)));
    if (part.throttled || !sameSender || !joins) {
      return { rest: later.slice(0, joined), waitMs: 0 };
    }
    if (!sameAlbum && !quick) continue;
    last = part;
    joined = index + 1;
    if (album) albumItem = part;
  }

  const quietMs = Math.max(
    joined === later.length ? quickMs - last.ageMs : 0,
    albumItem ? ALBUM_WINDOW_MS - albumItem.ageMs : 0,
  );
  const limitMs = MAX_WINDOWS * Math.max(quickMs, albumItem ? ALBUM_WINDOW_MS : 0);
  return { rest: later.slice(0, joined), waitMs: Math.min(quietMs, limitMs - first.ageMs) };
}
