import type { Problem } from '../sdk/problem.js';
import type { Offer } from './language/reading.js';
import type { ModelReply, Tokens } from './model.js';
import { valueAt } from './template.js';

/** The rule at this index matched. */
export interface RuleStep {
  type: 'rule';
  index: number;
}

/** One call of the model, with its reply or its error. */
export interface ModelStep extends ModelReply {
  type: 'model';
  durationMs: number;
  /** Why the call gave no reply. */
  error?: string;
}

/** A call of a tool, by a model, a rule or a flow's node. */
export interface ToolRequest {
  name: string;
  input: unknown;
  /** The model's call that this answers. */
  callId?: string;
}

/** A write as the customer is asked about it. */
export interface ProposedWrite {
  /** What Turno is about to do, in a sentence for the customer. */
  text: string;
  /** The tool's input that does exactly that. */
  input: unknown;
  /** For a booking: its day, time and names, which a yes may repeat. */
  slot?: Offer;
}

/** A call of a tool, with its result. */
export interface ToolStep extends ToolRequest {
  type: 'tool';
  ok: boolean;
  /** What the model is shown: the tool's result, or `{ error }`. */
  result: unknown;
  /** The code of a refusal, such as `slot_taken`, for code that acts on it. */
  code?: string;
  /** What a write did, in the customer's words. They are told it if the turn then fails. */
  receipt?: string;
  /** Set when the write was only tried and taken back, for the customer to be asked. */
  proposal?: ProposedWrite;
  /** The cause of an unexpected failure, for the admin alone. */
  detail?: string;
  durationMs: number;
}

/** The code and parameters of a step's English text. A step that an earlier release stored has none. */
type StepCode = Omit<Problem, 'message'>;

/** The flow came to a node. */
export interface NodeStep {
  type: 'node';
  node: string;
  /** Why the flow came here. */
  reason: string;
  problem?: StepCode;
}

/** Something was amiss at a flow's node, such as a variable with no value. */
export interface WarningStep {
  type: 'warning';
  node: string;
  message: string;
  problem?: StepCode;
}

/** Whether a flow found a model. It is kept for a resumed turn, and shown to nobody. */
export interface ModelCheckStep {
  type: 'model_check';
  lack?: { code: 'no_provider' | 'over_budget' | 'provider_error'; message: string };
}

/** The verdict of `check_claims` on the model's text before it. Admins see only one that held the text back. */
export interface ClaimCheckStep {
  type: 'claim_check';
  held?: {
    about: 'booked' | 'moved' | 'cancelled' | 'price';
    problem: Problem;
    /** The labels of the bookings that the customer does have. */
    standing: string[];
  };
}

/** A voice note was turned into text. */
export interface TranscriptStep {
  type: 'transcript';
  /** Empty when there is an error. */
  text: string;
  error?: string;
  durationMs: number;
}

/** One thing that a turn did. A run stores them in order. */
export type Step =
  TranscriptStep | RuleStep | ModelStep | ToolStep | NodeStep | WarningStep | ModelCheckStep | ClaimCheckStep;

/** Why a tool step failed, in a sentence for the admin. */
export function failureOf({ name, detail, result }: ToolStep): string {
  return `${name} failed: ${detail ?? valueAt(result, 'error')}`;
}

/** The step of a tool call that was not run. The model is shown `error`. */
export function refusedCall(request: ToolRequest, error: string): ToolStep {
  return { type: 'tool', ...request, ok: false, result: { error }, durationMs: 0 };
}

/**
 * The steps of a turn. A turn that was cut short runs again from its start, and takes each recorded step in
 * place of doing it anew. That works because the engine decides alike, given the same steps.
 */
export class Trace {
  readonly steps: Step[];
  private position = 0;

  constructor(recorded: Step[] = []) {
    this.steps = [...recorded];
  }

  /** The steps up to where this run of the turn stands. */
  get soFar(): Step[] {
    return this.steps.slice(0, this.position);
  }

  has(type: Step['type']): boolean {
    return this.steps.some((step) => step.type === type);
  }

  /** What has had the last word so far. */
  get path(): 'llm' | 'flow' | 'rule' | 'fallback' {
    if (this.has('model')) return 'llm';
    if (this.has('node')) return 'flow';
    return this.has('rule') ? 'rule' : 'fallback';
  }

  /** For a step that the engine works out by itself, and so alike each time. */
  note(step: RuleStep | NodeStep | WarningStep): void {
    this.steps[this.position++] ??= step;
  }

  async step<Taken extends Step>(type: Taken['type'], take: () => Taken | Promise<Taken>): Promise<Taken> {
    const step = this.steps[this.position] ?? (await take());
    if (step.type !== type) throw new Error(`The recorded step is a ${step.type} step, not a ${type} step`);
    this.steps[this.position++] = step;
    // The check above is the one that tells the union's members apart.
    return step as Taken;
  }

  /** Rounds in which a model's calls were run. */
  get toolRounds(): number {
    return countToolRounds(this.soFar);
  }
}

/** How many times a model's tool calls were run. `max_steps` limits this. */
export function countToolRounds(steps: Step[]): number {
  return steps.filter((step, index) => {
    const next = steps[index + 1];
    return step.type === 'model' && next?.type === 'tool' && next.callId !== undefined;
  }).length;
}

export function countTokens(steps: Step[]): Tokens {
  const calls = steps.filter((step) => step.type === 'model');
  return {
    input: calls.reduce((sum, { tokens }) => sum + tokens.input, 0),
    output: calls.reduce((sum, { tokens }) => sum + tokens.output, 0),
  };
}
