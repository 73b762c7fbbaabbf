import { builtInText, fallbackText, type TextName } from './texts.js';
import { languagesOf, type Outcome, type Reason, type RunStatus, type Turn } from './turn-types.js';

const ENDINGS = {
  timeout: { status: 'timeout', text: 'timeout' },
  max_steps: { status: 'max_steps', text: 'maxSteps' },
  provider_error: { status: 'error', text: 'error' },
  empty_answer: { status: 'error', text: 'fallback' },
  tool_error: { status: 'error', text: 'error' },
  match_limit: { status: 'error', text: 'error' },
  no_text: { status: 'success', text: 'unreadable' },
  set_aside: { status: 'error', text: 'error' },
  internal: { status: 'error', text: 'error' },
  no_provider: { status: 'success', text: 'fallback' },
  over_budget: { status: 'success', text: 'fallback' },
} satisfies Partial<Record<Reason['code'], { status: RunStatus; text: TextName }>>;

export type FailureCode = keyof typeof ENDINGS;

/** Thrown inside the engine to end a turn early. */
export class TurnFailure extends Error {
  constructor(
    readonly code: FailureCode,
    message: string,
    /** What the customer is told, in place of the code's usual text. */
    readonly text: TextName = ENDINGS[code].text,
  ) {
    super(message);
  }
}

/**
 * The outcome of a turn that failed. The customer gets a polite text, which lists anything already written so that
 * they do not ask for it twice.
 */
export function failedOutcome(turn: Turn, { code, message, text: name }: TurnFailure): Outcome {
  const { status } = ENDINGS[code];
  const { steps } = turn.trace;
  const languages = languagesOf(turn);
  const receipts = steps.flatMap((step) =>
    step.type === 'tool' && step.receipt ? [`- ${step.receipt}`] : [],
  );

  let text =
    name === 'fallback'
      ? fallbackText(turn.agent.config.fallback_messages, languages)
      : builtInText(name, languages);
  if (receipts.length > 0) text = [builtInText('partlyDone', languages), ...receipts].join('\n');
  // Someone who has asked nothing needs no apology.
  const told = turn.timeout && receipts.length === 0 ? [] : [{ text, buttons: [] }];
  return {
    path: status === 'success' && !turn.trace.has('model') ? 'fallback' : turn.trace.path,
    status,
    replies: [...turn.replies, ...told],
    reason: { code, message },
  };
}
