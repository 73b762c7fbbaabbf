import { answersNotice } from './booking/dialogue.js';
import { MatchBudget } from './budget.js';
import { failedOutcome, TurnFailure } from './failure.js';
import { afterRule } from './flow/booking-node.js';
import { settleAfterHandoff, waitsForFile } from './flow/standing.js';
import { walkFlow } from './flow/walk.js';
import { answerProposal, type Proposal, settleProposal } from './guards/proposals.js';
import { HandedOff, handoffReplies } from './handoff.js';
import { converse, throwIfTimedOut } from './model-loop.js';
import { answerNoticeButton } from './notice-buttons.js';
import { hasFiles, settleFiles } from './reply-files.js';
import { answerByRule } from './rule-answer.js';
import { failureOf, type TranscriptStep } from './steps.js';
import { builtInText, fallbackText } from './texts.js';
import { languagesOf, type Outcome, type Ports, type Reason, type RunPath, type Turn } from './turn-types.js';

/** Decides what a message is answered with: rules, then the flow, then the fallback. It rejects only when a port does. */
export async function runTurn(turn: Turn, ports: Ports): Promise<Outcome> {
  // A proposal is open for one message only.
  const { proposal } = turn.flow;
  if (proposal) delete turn.flow.proposal;
  const outcome = await answerTurn(turn, ports, proposal);
  settleProposal(turn, outcome.replies);
  if (hasFiles(turn, outcome.replies)) outcome.replies = await settleFiles(turn, ports, outcome.replies);
  if (turn.unanswered)
    outcome.reason ??= { code: 'no_answer', message: 'The agent said that it does not know.' };
  outcome.reason ??= modelFault(turn);
  const missedVoice = turn.trace.steps.some((step) => step.type === 'transcript' && step.error);
  if (!missedVoice || (outcome.reason && outcome.reason.code !== 'no_answer')) return outcome;
  // The rest of a burst was answered, so the customer would take the voice note as heard.
  return {
    ...outcome,
    replies: [{ text: builtInText('unreadable', languagesOf(turn)), buttons: [] }, ...outcome.replies],
  };
}

async function answerTurn(turn: Turn, ports: Ports, proposal?: Proposal): Promise<Outcome> {
  const { agent, message, trace, replies } = turn;
  const answer = (path: RunPath, text?: string): Outcome => ({
    path,
    status: 'success',
    replies: text === undefined ? replies : [...replies, { text, buttons: [] }],
  });

  try {
    if (message.attachments.length > 0) await transcribeVoiceNotes(turn, ports);
    if (
      !message.text.trim() &&
      !modelWouldSeeImage(turn) &&
      !(agent.flow && waitsForFile(agent.flow, turn.flow))
    ) {
      const unheard = trace.steps.find((step) => step.type === 'transcript')?.error;
      const gotFile = !unheard && message.attachments.some(({ file }) => file);
      throw new TurnFailure(
        'no_text',
        unheard ?? 'The message has no text.',
        gotFile ? 'gotFile' : undefined,
      );
    }

    if (await answerNoticeButton(turn, ports)) return answer('flow');

    const budget = new MatchBudget(message.text, ports);
    const agreement = proposal && (await answerProposal(turn, ports, proposal));
    if (agreement) {
      const atStage = agent.flow?.nodes.get(turn.flow.at?.node ?? '')?.type === 'prompt';
      if (agent.flow && atStage && agreement.forStage.length > 0)
        await walkFlow(agent.flow, turn, ports, budget, agreement.forStage);
      return { ...answer('flow'), reason: agreement.reason };
    }

    const pressesNotice = agent.flow?.booking && message.button && answersNotice(turn);
    const byRule = !pressesNotice && (await answerByRule(turn, ports, budget));
    if (byRule) return afterRule(byRule, turn);

    if (agent.flow && (await walkFlow(agent.flow, turn, ports, budget)) === 'rested')
      return { ...answer(trace.path), reason: failedToolNode(turn) };

    switch (agent.config.fallback_mode) {
      case 'silent':
        return answer('fallback');
      case 'message':
        return answer('fallback', fallbackText(agent.config.fallback_messages, languagesOf(turn)));
      case 'llm':
        return answer('llm', (await converse(turn, ports)).text);
    }
  } catch (error) {
    return endedEarly(turn, error);
  }
}

/** The outcome of a turn that has failed or handed off. Any other error is thrown on. */
export function endedEarly(turn: Turn, error: unknown): Outcome {
  const { agent, trace } = turn;
  if (error instanceof TurnFailure) return failedOutcome(turn, error);
  if (!(error instanceof HandedOff)) throw error;
  if (agent.flow && trace.has('node')) settleAfterHandoff(agent.flow, turn.flow);
  const handoff = { reason: error.message || null };
  return { path: trace.path, status: 'success', replies: handoffReplies(turn), handoff };
}

/** Adds the text of each voice note to the message's. */
async function transcribeVoiceNotes({ message, trace }: Turn, ports: Ports): Promise<void> {
  for (const attachment of message.attachments) {
    if (attachment.kind !== 'voice' && attachment.kind !== 'audio') continue;
    const { text } = await trace.step<TranscriptStep>('transcript', () => ports.transcribe(attachment));
    throwIfTimedOut(ports);
    message.text = [message.text, text].filter(Boolean).join('\n');
  }
}

/** An image alone can be answered only by a model, and must not count as the answer to a flow's question. */
function modelWouldSeeImage({ agent: { flow, config }, flow: { at }, message }: Turn): boolean {
  if (!message.attachments.some(({ kind }) => kind === 'image')) return false;
  return flow ? flow.nodes.get(at?.node ?? flow.entry)?.type === 'prompt' : config.fallback_mode === 'llm';
}

/** The customer had an answer though the model failed or was overruled, and the admin still needs the cause. */
function modelFault({ trace }: Turn): Reason | undefined {
  const last = trace.steps.findLast(({ type }) => type === 'model' || type === 'claim_check');
  if (last?.type === 'model' && last.error) return { code: 'provider_error', message: last.error };
  return last?.type === 'claim_check' && last.held
    ? { code: 'reply_held', message: last.held.problem.message }
    : undefined;
}

/** A flow may answer a failed tool with words of its own, and the admin still needs the cause. */
export function failedToolNode({ trace }: Turn): Reason | undefined {
  const step = trace.steps.findLast(
    (taken) => taken.type === 'tool' && !taken.ok && taken.callId === undefined,
  );
  return step?.type === 'tool' ? { code: 'tool_error', message: failureOf(step) } : undefined;
}
