import type { BookingMemory, Dialogue } from '../booking/state.js';
import type { Proposal } from '../guards/proposals.js';
import type { Cart, ShopMemory } from '../shop/state.js';

/** A button that a node sent. `item` becomes the variable `choice` when it is pressed. */
export interface OfferedButton {
  label: string;
  item: unknown;
}

/** The node that a conversation is at, and what has happened there. */
export interface FlowPosition {
  node: string;
  /** Each tool's latest call in this visit. The tool's variable will not do, since a detour may replace it. */
  results: { tool: string; ok: boolean; result: unknown }[];
  /** The buttons that the node offered. */
  offers: OfferedButton[];
  /** At a booking node. */
  dialogue?: Dialogue;
  /** At a shop node. */
  cart?: Cart;
}

/** What timeouts have done since one of the customer's messages. It means nothing once they have written again. */
export interface Silence {
  /** That message's number. */
  seq: number;
  /** The edges that were taken, so that a loop stops. */
  taken: string[];
  /** When the last of them was, in milliseconds. */
  at?: number;
  /** The last of their runs that said something. */
  lastRun?: string;
  /** The node that the last of them left from. */
  from?: string;
}

/** Where a contact stands in a session's flow. It is committed with each turn. */
export interface FlowState {
  /** Null before the flow is entered, and after it has ended. */
  at: FlowPosition | null;
  /** Set while a global node's chain runs. `back` is where it was, where it was about to go, or null at the end. */
  detour: { back: FlowPosition | string | null } | null;
  variables: Record<string, unknown>;
  /** Global nodes whose condition is still true since they fired. */
  latched: string[];
  /** The last message that went through the flow, by its number in the conversation. */
  seq?: number;
  /** Its question was dropped, so the next message answers none. It lasts until the flow is entered again. */
  dropped?: boolean;
  silence?: Silence;
  /** An order or a booking dialogue that a timeout led away from. It goes on if the flow comes back to its node. */
  setAside?: FlowPosition;
  booking?: BookingMemory;
  shop?: ShopMemory;
  /** When a person had last taken the conversation, as of the last turn. */
  handoffAt?: string;
  /** The last message that had been accepted when this was committed. The commit sets it. */
  acceptedSeq?: number;
  /** Under `confirm_writes`, with or without a flow: what waits for a yes, and the texts of what has had one. */
  proposal?: Proposal;
  agreed?: string[];
}

export function newFlowState(): FlowState {
  return { at: null, detour: null, variables: {}, latched: [] };
}

/**
 * The state for a message that follows a reminder, which was queued when `noticeSeq` was the latest message. A
 * question from before it is dropped, with the one that a global node would return to. The variables stay.
 */
export function afterNotice(state: FlowState, noticeSeq: number | null): FlowState {
  if (noticeSeq === null || (state.seq ?? 0) > noticeSeq || !(state.at || state.detour)) return state;
  return { ...state, at: null, detour: null, dropped: true };
}

/**
 * The state after a person has had the conversation, last at `handoffAt`. A yes may now be meant for what they asked,
 * so whatever waited for a yes to a write is dropped. Any other question stays open.
 */
export function afterPerson(state: FlowState, handoffAt: string | null): FlowState {
  if (handoffAt === null || handoffAt === state.handoffAt) return state;
  const back = state.detour?.back;
  const inDialogue = [state.at, back].some(
    (place) => typeof place === 'object' && (place?.dialogue || place?.cart),
  );
  return { ...state, ...(inDialogue && { at: null, detour: null }), proposal: undefined, handoffAt };
}
