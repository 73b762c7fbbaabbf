import { NEEDS_A_PERSON } from '../diary-tools.js';
import { settingOf } from '../language/locale.js';
import { read } from '../language/read.js';
import { onlyAgrees } from '../short-words.js';
import { failureOf, type ProposedWrite, refusedCall, type ToolRequest, type ToolStep } from '../steps.js';
import type { Ports, Reason, Turn } from '../turn-types.js';
import { ALREADY_DONE } from './evidence.js';
import { followLanguage, guardWords } from './words.js';

/** How many of a session's agreed writes are remembered, to tell when a model proposes one again. */
const REMEMBERED = 10;

/** Writes that a model called for, which wait for the customer's yes. */
export interface Proposal {
  /** What the customer was sent. A yes counts only while this is the last thing that they were told. */
  question: string;
  writes: (ProposedWrite & { name: string })[];
  language: string | null;
  /** A flow's stage made it, and goes on from its results. */
  inStage: boolean;
}

/** Whether a model's call of this tool is only a proposal, under `confirm_writes`. */
export function needsYes({ agent }: Turn, tool: string): boolean {
  return agent.config.confirm_writes && /^create_|^(move|cancel)_booking$/.test(tool);
}

/** Tries a write and takes it back, so that the customer is asked only about what can be done. */
export async function propose(turn: Turn, ports: Ports, request: ToolRequest): Promise<ToolStep> {
  followLanguage(turn, await ports.history());
  const step = await ports.runTool(request, { proposing: true });
  return isRepeat(turn, step.proposal) && onlyAgrees(turn.message.text)
    ? {
        ...refusedCall(request, 'This was already done earlier in this chat. Do not do it again.'),
        code: ALREADY_DONE,
      }
    : step;
}

/** A booking that can be made again was moved or cancelled meanwhile, so only a record can be a repeat. */
function isRepeat({ flow }: Turn, write: ProposedWrite | undefined): boolean {
  return write !== undefined && !write.slot && (flow.agreed ?? []).includes(write.text);
}

/**
 * Makes the question for the proposals of one round of calls, if it has any. When one of its writes was refused, the
 * rest are not asked about: they may be half of a move.
 */
export function questionFor(turn: Turn, round: ToolStep[], inStage: boolean): string | undefined {
  if (round.some(({ name, ok }) => !ok && needsYes(turn, name))) return undefined;
  const proposed = round.flatMap(({ name, proposal }) => (proposal ? [{ ...proposal, name }] : []));
  const writes = [...new Map(proposed.map((write) => [write.text, write])).values()];
  if (writes.length === 0) return undefined;
  const words = guardWords(turn);
  const again = writes.some((write) => isRepeat(turn, write)) ? `${words.again} ` : '';
  const question = [...writes.map(({ text }) => text), again + words.goAhead].join('\n\n');
  turn.flow.proposal = { question, writes, language: turn.message.language, inStage };
  return question;
}

/** Gives the question its buttons, or drops the proposal if the turn went on to say something else. */
export function settleProposal(turn: Turn, replies: Turn['replies']): void {
  const last = replies.at(-1);
  if (!turn.flow.proposal) return;
  const { yes, no } = guardWords(turn);
  if (last?.text === turn.flow.proposal.question) last.buttons = [yes, no];
  else delete turn.flow.proposal;
}

/** What came of a message that followed a proposal. */
export interface Agreement {
  /** The writes that ran, for the stage that proposed them. */
  forStage: ToolStep[];
  reason?: Reason;
}

/**
 * Does what was proposed, and words the receipts, if the message is a yes to it. Null for any other message, which
 * is answered as if nothing had been proposed.
 */
export async function answerProposal(
  turn: Turn,
  ports: Ports,
  proposal: Proposal,
): Promise<Agreement | null> {
  const { trace, message, flow, replies } = turn;
  // A resumed turn has decided already.
  const resumed = trace.steps[trace.soFar.length]?.type === 'tool';
  if (!resumed && !(await isYesTo(proposal, turn, ports))) return null;
  message.language = proposal.language;
  if (message.early) {
    flow.proposal = proposal;
    replies.push({ text: proposal.question, buttons: [] });
    return { forStage: [] };
  }

  const steps: ToolStep[] = [];
  const lines: string[] = [];
  let reason: Reason | undefined;
  for (const write of proposal.writes) {
    const step = await trace.step<ToolStep>('tool', () =>
      ports.runTool({ name: write.name, input: write.input }),
    );
    steps.push(step);
    lines.push(step.receipt ?? refusalWords(turn, step, write));
    if (!step.ok) {
      reason = { code: 'tool_error', message: failureOf(step) };
      break;
    }
    flow.agreed = [...(flow.agreed ?? []), write.text].slice(-REMEMBERED);
  }
  replies.push({ text: lines.join('\n'), buttons: [] });
  return { forStage: proposal.inStage ? steps : [], reason };
}

async function isYesTo(
  { question, writes }: Proposal,
  { agent, message }: Turn,
  ports: Ports,
): Promise<boolean> {
  const { text, quoted, edits, about, attachments } = message;
  const quotesAnother = quoted && !(quoted.text && question.startsWith(quoted.text));
  if (quotesAnother || edits || about || attachments.some(({ kind }) => kind !== 'voice' && kind !== 'audio'))
    return false;
  const [first] = writes;
  const slot = writes.length === 1 ? first?.slot : undefined;
  const only = (tool: string): boolean => writes.every(({ name }) => name === tool);
  const { answer } = read(text, {
    ...settingOf(agent.config, ports.now()),
    expects: 'yes_no',
    confirming: only('cancel_booking') ? 'cancel' : only('move_booking') ? 'move' : 'book',
    offered: slot && [slot],
  });
  if (answer !== 'yes') return false;
  // A reminder, a person's message or a question that never arrived all show here.
  const [previous] = await ports.history();
  return previous?.replies.at(-1)?.text === question;
}

function refusalWords(turn: Turn, { code = '' }: ToolStep, { text }: ProposedWrite): string {
  const words = guardWords(turn);
  if (code === 'slot_taken') return words.slotTaken;
  return NEEDS_A_PERSON.includes(code) ? words.tooLate : `${words.notDone}\n${text}`;
}
