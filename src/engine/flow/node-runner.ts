import { type Problem, problem } from '../../sdk/problem.js';
import { attachedTo } from '../attached.js';
import type { Arrival } from '../booking/dialogue.js';
import type { MatchBudget } from '../budget.js';
import { customerVariables } from '../contact.js';
import { TurnFailure } from '../failure.js';
import { endIfHandedOff } from '../handoff.js';
import { converse, throwIfTimedOut } from '../model-loop.js';
import { failureOf, type ModelCheckStep, type ToolStep } from '../steps.js';
import { valueAt } from '../template.js';
import type { Ports, Turn } from '../turn-types.js';
import { runAnswerNode } from './answer-node.js';
import { answerTo, CONSENT_TOOL, defaultButtons, hintFor } from './ask.js';
import { runBookingNode } from './booking-node.js';
import { captures, holds } from './conditions.js';
import { Renderer } from './render.js';
import type { Ask, Booking, Condition, FlowNode, Say, Shop, Stage } from './shape.js';
import { runShopNode } from './shop-node.js';
import {
  CHOOSE_EXIT,
  controlStep,
  controlTools,
  type Exit,
  SET_VARIABLES,
  variablesPrompt,
} from './stage.js';
import type { FlowPosition } from './state.js';

const MAX_VARIABLE_CHARACTERS = 100_000;

/**
 * Does what each kind of node does in one turn, and holds the variables that they share. `moves.ts` decides where to
 * go.
 */
export class NodeRunner {
  /** The item behind the button that this message pressed. */
  choice: unknown;
  /** What the model wrote beside a call that closed its stage. It is sent only if nothing else is. */
  aside = '';
  private intent: Promise<string | null> | undefined;
  private modelCheck: ModelCheckStep | undefined;

  constructor(
    private readonly turn: Turn,
    private readonly ports: Ports,
    private readonly budget: MatchBudget,
  ) {}

  get variables(): Record<string, unknown> {
    const { flow, message, timeout } = this.turn;
    return {
      ...flow.variables,
      ...customerVariables(this.turn),
      reply: timeout ? undefined : message.text,
      choice: this.choice,
      model_available: this.modelCheck && !this.modelCheck.lack,
    };
  }

  async holds(node: FlowNode, condition: Condition, place: FlowPosition | null): Promise<boolean> {
    if (condition.type === 'intent') {
      if (this.turn.timeout) return false;
      this.intent ??= this.turn.agent.intents.of(this.turn.message.text);
      return (await this.intent) === condition.name;
    }
    this.budget.place = `a condition of the node "${node.id}"`;
    return this.budget.run(holds(condition, this.variables, place?.results ?? [], this.budget));
  }

  /** Called for the condition by which the flow moves. */
  async capture(node: FlowNode, condition: Condition): Promise<void> {
    const groups = await this.budget.run(captures(condition, this.variables, this.budget));
    for (const [name, part] of groups) this.set(node, name, part);
  }

  /** Why there is no model, if there is none. It is a step, so that a resumed turn takes the same way. */
  async whyNoModel(): Promise<ModelCheckStep['lack']> {
    this.modelCheck ??= await this.turn.trace.step<ModelCheckStep>('model_check', async () => {
      const access = await this.ports.model();
      if (!access.model) return { type: 'model_check', lack: access.reason };
      return {
        type: 'model_check',
        lack: access.failing ? { code: 'provider_error', message: access.failing } : undefined,
      };
    });
    return this.modelCheck.lack;
  }

  /** If the error is the provider's, makes `model_available` false and says so. Not after a write, which the customer must hear of. */
  loseModel(error: unknown): boolean {
    if (!(error instanceof TurnFailure && error.code === 'provider_error')) return false;
    if (this.turn.trace.soFar.some((step) => step.type === 'tool' && step.receipt)) return false;
    this.modelCheck = { type: 'model_check', lack: { code: error.code, message: error.message } };
    return true;
  }

  /** Fills a node's templates, and puts what was amiss on the run. */
  render<Result>(node: FlowNode, fill: (renderer: Renderer) => Result): Result {
    const renderer = new Renderer(this.variables);
    const result = fill(renderer);
    for (const warning of renderer.warnings.values()) this.warn(node.id, warning);
    return result;
  }

  warn(node: string, { code, params, message }: Problem): void {
    this.turn.trace.note({ type: 'warning', node, message, problem: { code, params } });
  }

  /** The buttons that a node sends. */
  offers(node: Say | Ask): FlowPosition['offers'] {
    const buttons = node.buttons ?? (node.type === 'ask' ? defaultButtons(node, this.turn) : []);
    return this.render(node, (renderer) => renderer.offers(buttons));
  }

  /** Keeps the message's answer to a question, and says whether it had one. */
  keepAnswer(node: Ask, place: FlowPosition): boolean {
    const answer = answerTo(node, place.offers, this.turn, this.ports.now());
    if (answer === undefined) return false;
    if (node.expects === 'choice') this.choice = answer;
    this.set(node, node.variable, answer);
    return true;
  }

  /** Logs the answer that was just kept, with the question as the customer read it. */
  async recordConsent(node: Ask): Promise<void> {
    const question = this.render(node, (renderer) => renderer.text(node.text));
    const input = { granted: this.variables[node.variable], question };
    const step = await this.turn.trace.step<ToolStep>('tool', () =>
      this.ports.runTool({ name: CONSENT_TOOL, input }),
    );
    // What the flow says next would tell the customer that it is done.
    if (!step.ok) throw new TurnFailure('tool_error', failureOf(step));
  }

  askAgain(node: Ask, place: FlowPosition): void {
    const hint = node.retry_text ?? hintFor(node, this.turn);
    this.say({ ...node, text: `${hint}\n\n${node.text}` }, place);
  }

  say(node: Say | Ask, place: FlowPosition): void {
    const text = this.render(node, (renderer) => renderer.text(node.text));
    // A product with no photo is no fault, so a file's variable may be unset.
    const attached =
      node.type === 'say' ? attachedTo(node, (name) => new Renderer(this.variables).text(name)) : {};
    if (text.trim())
      this.turn.replies.push({ text, buttons: place.offers.map(({ label }) => label), ...attached });
  }

  answer(node: FlowNode & { type: 'answer' }): Promise<void> {
    const unknown = this.render(node, (renderer) => node.text && renderer.text(node.text));
    const labels = this.render(node, (renderer) => renderer.offers(node.buttons)).map(({ label }) => label);
    return runAnswerNode({ turn: this.turn, ports: this.ports }, unknown, labels);
  }

  /** Runs a node that holds a whole dialogue, and gives the outcome if this message ends it. */
  async attend(node: Booking | Shop, place: FlowPosition, arrival?: Arrival): Promise<string | undefined> {
    const { turn, ports } = this;
    const hasModel = async (): Promise<boolean> => !(await this.whyNoModel());
    try {
      return node.type === 'shop'
        ? await runShopNode(node, place, { turn, ports }, arrival)
        : await runBookingNode(node, place, { turn, ports, hasModel }, arrival);
    } finally {
      // Also when a handoff ends the turn.
      const question = (node.type === 'shop' ? place.cart : place.dialogue)?.question;
      place.offers = (question?.reply.buttons ?? []).map((label) => ({ label, item: label }));
    }
  }

  setVariables(node: FlowNode & { type: 'set_variables' }): void {
    const values = this.render(node, (renderer) =>
      Object.entries(node.variables).map(([name, value]) => ({ name, value: renderer.value(value) })),
    );
    for (const { name, value } of values) this.set(node, name, value);
  }

  async callTool(node: FlowNode & { type: 'tool' }, place: FlowPosition): Promise<void> {
    const input = this.render(node, (renderer) => renderer.value(node.arguments ?? {}));
    const step = await this.turn.trace.step<ToolStep>('tool', () =>
      this.ports.runTool({ name: node.tool, input }),
    );
    this.keepResult(node, place, step);
    endIfHandedOff(step);
    throwIfTimedOut(this.ports);
  }

  /** Lets the model converse until it answers, picks an exit, or a round of tools makes one of `watched` true. */
  async converse(
    stage: Stage,
    place: FlowPosition,
    exits: Exit[],
    watched: Condition[],
  ): Promise<Exit | undefined> {
    const instructions = this.render(stage, (renderer) => renderer.text(stage.instructions));
    const notYetTrue: Condition[] = [];
    for (const condition of watched)
      if (!(await this.holds(stage, condition, place))) notYetTrue.push(condition);
    let picked: Exit | undefined;

    const { text, answered } = await converse(this.turn, this.ports, {
      task: `Your task at this point of the conversation:\n${instructions}`,
      known: (isSent) =>
        variablesPrompt(
          Object.fromEntries(
            Object.entries(this.turn.flow.variables).filter(([name, value]) => !isSent(name, value)),
          ),
        ),
      offer: (tools) => [
        ...tools.filter(({ name }) => stage.tools?.includes(name)),
        ...controlTools(stage, exits),
      ],
      handle: (request) => controlStep(request, stage, exits),
      observe: (step) => {
        if (step.name === CHOOSE_EXIT) {
          picked ??= exits.find(({ name }) => name === valueAt(step.result, 'exit'));
        } else if (step.name === SET_VARIABLES) {
          for (const [name, value] of Object.entries(valueAt(step.result, 'saved') ?? {}))
            this.set(stage, name, value);
        } else if (stage.tools?.includes(step.name)) {
          this.keepResult(stage, place, step);
        }
      },
      closed: async () => {
        if (picked) return true;
        for (const condition of notYetTrue) if (await this.holds(stage, condition, place)) return true;
        return false;
      },
    });
    if (answered) this.turn.replies.push({ text, buttons: [] });
    else this.aside = text;
    return picked;
  }

  keepResult(node: FlowNode, place: FlowPosition, { name, ok, result }: ToolStep): void {
    this.set(node, name, result);
    const kept = { tool: name, ok, result: this.turn.flow.variables[name] };
    place.results = [...place.results.filter(({ tool }) => tool !== name), kept];
  }

  private set(node: FlowNode, name: string, value: unknown): void {
    const { variables } = this.turn.flow;
    const tooLarge = JSON.stringify(value ?? null).length > MAX_VARIABLE_CHARACTERS;
    if (tooLarge)
      this.warn(
        node.id,
        problem('variable_too_long', '{name} would be over {maximum} characters, so it was unset.', {
          name,
          maximum: MAX_VARIABLE_CHARACTERS,
        }),
      );
    if (tooLarge || value === null) delete variables[name];
    else variables[name] = value;
  }
}
