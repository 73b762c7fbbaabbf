import { cutText, storableJson } from '../sdk/storable.js';
import { newTimesFirst } from './diary-tools.js';
import { TurnFailure } from './failure.js';
import { checkReply, trueWords } from './guards/check-reply.js';
import { needsYes, propose, questionFor } from './guards/proposals.js';
import { endIfHandedOff, HANDOFF_TOOL } from './handoff.js';
import { BOOKING_TOOLS, historyWindow, isSame, toolExchanges } from './history.js';
import {
  addTokens,
  FailedTries,
  ImagesUnsupported,
  ModelError,
  type ToolCall,
  type ToolSpec,
} from './model.js';
import { conversation, systemPrompt } from './prompt.js';
import { withReferences } from './references.js';
import { type ModelStep, refusedCall, type Step, type ToolRequest, type ToolStep } from './steps.js';
import type { Ports, Turn } from './turn-types.js';

const MAX_CALLS_IN_A_ROUND = 20;
/** Checking a longer reply would hold the event loop, and what is not checked is not sent. */
const MAX_CHECKED = 20_000;

/** How a flow's stage narrows and steers the model. */
export interface StageControls {
  task: string;
  /** What the flow knows by now, as a section of the prompt, less the variables that `isSent` elsewhere. */
  known(isSent: (name: string, value: unknown) => boolean): string;
  offer(agentTools: ToolSpec[]): ToolSpec[];
  /** Answers a call that is not for one of the agent's tools. */
  handle(request: ToolRequest): ToolStep | undefined;
  /** Sees every tool step, replayed ones too. */
  observe(step: ToolStep): void;
  /** Asked after each round of tools. True ends the conversing without an answer. */
  closed(): Promise<boolean>;
}

const NO_STAGE: StageControls = {
  task: '',
  known: () => '',
  offer: (tools) => tools,
  handle: () => undefined,
  observe() {},
  closed: async () => false,
};

/**
 * Asks the model, and runs the tools that it calls, until it answers. The text is Turno's own where a guard has
 * stepped in. Throws a `TurnFailure` if there is no answer.
 */
export async function converse(
  turn: Turn,
  ports: Ports,
  stage = NO_STAGE,
): Promise<{ text: string; answered: boolean }> {
  const { trace, agent } = turn;
  const check = (text: string): ReturnType<typeof checkReply> =>
    checkReply(turn, ports, text, [stage.task, stage.known(() => false)]);
  let heldBefore = false;
  for (;;) {
    const reply = await trace.step<ModelStep>('model', () => askModel(turn, ports, stage));
    if (reply.error !== undefined) {
      throwIfTimedOut(ports);
      throw new TurnFailure('provider_error', reply.error);
    }
    const text = agent.config.check_claims ? cutText(reply.text, MAX_CHECKED) : reply.text;
    if (reply.calls.length === 0) {
      if (!reply.text.trim())
        throw new TurnFailure('empty_answer', reply.warning ?? 'The model answered with no text.');
      const held = await check(text);
      if (!held) return { text, answered: true };
      if (heldBefore) return { text: await trueWords(turn, ports, held), answered: true };
      heldBefore = true;
      continue;
    }
    if (trace.toolRounds >= agent.config.max_steps) {
      throw new TurnFailure(
        'max_steps',
        `The model still called tools after max_steps (${agent.config.max_steps}) rounds.`,
      );
    }
    const round: ToolStep[] = [];
    // One at a time, since a call may depend on the write of the one before it.
    for (const call of reply.calls) {
      const step = await trace.step<ToolStep>('tool', () => runCall(call, round, turn, ports, stage));
      round.push(step);
      if (!step.proposal) stage.observe(step);
      endIfHandedOff(step);
    }
    const question = questionFor(turn, round, stage !== NO_STAGE);
    if (question) return { text: question, answered: true };
    if (await stage.closed()) return { text: (await check(text)) ? '' : text, answered: false };
  }
}

export function throwIfTimedOut(ports: Ports): void {
  if (ports.signal.aborted) throw new TurnFailure('timeout', 'The turn reached its time limit.');
}

async function askModel(turn: Turn, ports: Ports, stage: StageControls): Promise<ModelStep> {
  throwIfTimedOut(ports);
  const access = await ports.model();
  const onlyImages = !turn.message.text.trim();
  if (!access.model)
    throw new TurnFailure(onlyImages ? 'no_text' : access.reason.code, access.reason.message);
  const [history, tools, idle = [], background, images] = await Promise.all([
    ports.history(),
    ports.tools(),
    ports.idleTools?.(),
    ports.background(),
    ports.images(),
  ]);
  throwIfTimedOut(ports);
  if (onlyImages && images.length === 0) throw new TurnFailure('no_text', 'The image could not be fetched.');
  const unopened = turn.message.attachments.filter(({ kind }) => kind === 'image').length > images.length;
  const said = withReferences(turn.message.text, turn.message);
  const text = unopened ? `${said}\n\n[The customer also sent an image that could not be opened.]` : said;

  const steps = turn.trace.soFar;
  const known = stage.known(sentWith([...steps, ...history.flatMap((past) => past.steps)], tools));

  const started = performance.now();
  const durationMs = (): number => Math.round(performance.now() - started);
  const failed = new FailedTries();
  try {
    const reply = await access.model.complete({
      system: systemPrompt(turn, stage.task),
      messages: [
        ...conversation(turn, historyWindow(history, steps), [...background, known], ports.now(), text),
        ...toolExchanges(steps),
      ],
      tools: stage.offer(tools).filter(({ name }) => !idle.includes(name)),
      images,
      signal: ports.signal,
      onFailedTry: failed.add,
    });
    return {
      type: 'model',
      ...reply,
      calls: newTimesFirst(reply.calls),
      tokens: addTokens(reply.tokens, failed.tokens),
      durationMs: durationMs(),
    };
  } catch (error) {
    if (error instanceof ImagesUnsupported) throw new TurnFailure('no_text', error.message);
    if (!(error instanceof ModelError || ports.signal.aborted)) throw error;
    return {
      type: 'model',
      model: '',
      text: '',
      calls: [],
      tokens: failed.tokens,
      durationMs: durationMs(),
      error:
        error instanceof ModelError
          ? error.message
          : failed.endingIn('The provider had not answered when the time was up.'),
    };
  }
}

/** Tells the flow's variables that hold a result which the model has had already, or has in a newer form. */
function sentWith(steps: Step[], tools: ToolSpec[]): (name: string, value: unknown) => boolean {
  const hasDiary = tools.some(({ name }) => name === 'query_available_slots');
  return (name, value) =>
    (hasDiary && BOOKING_TOOLS.test(name)) ||
    steps.some(
      (step) => step.type === 'tool' && step.callId && step.name === name && isSame(step.result, value),
    );
}

/** `round` has the steps of the calls before it in the same reply. */
async function runCall(
  call: ToolCall,
  round: ToolStep[],
  turn: Turn,
  ports: Ports,
  stage: StageControls,
): Promise<ToolStep> {
  throwIfTimedOut(ports);
  const input = parseArguments(call.arguments);
  const request = { name: call.name, callId: call.id, input: input ?? call.arguments };
  if (round.length >= MAX_CALLS_IN_A_ROUND)
    return refusedCall(request, `At most ${MAX_CALLS_IN_A_ROUND} calls are run at a time.`);
  if (!stage.offer(await ports.tools()).some(({ name }) => name === call.name)) {
    return refusedCall(request, 'There is no such tool. Use only the tools that you were given.');
  }
  if (!input) return refusedCall(request, 'The arguments must be a JSON object.');
  if (needsYes(turn, call.name)) return propose(turn, ports, request);
  const handled = stage.handle(request);
  if (handled) return handled;
  // It may announce or build on a write that has not happened.
  return call.name !== HANDOFF_TOOL && round.some(({ proposal }) => proposal)
    ? refusedCall(request, 'Not run, since an earlier call waits for the customer. Call it again afterwards.')
    : ports.runTool(request);
}

function parseArguments(text: string): unknown {
  try {
    const parsed = storableJson(JSON.parse(text.trim() || '{}'));
    return typeof parsed === 'object' && !Array.isArray(parsed) ? parsed : undefined;
  } catch {
    return undefined;
  }
}
