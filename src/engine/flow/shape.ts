import { z } from 'zod';
import { says } from '../../sdk/problem.js';
import { attachedShape } from '../attached.js';
import { TEXT_NAMES } from '../booking/texts.js';
import { SHOP_TEXT_NAMES } from '../shop/texts.js';
import { MAX_LABEL_LENGTH, MAX_TEXT_LENGTH } from '../text-limits.js';

/** The target of an edge that leaves a global node's chain, and goes back to where the conversation was. */
export const RETURN = '$return';
/** The target of an edge that ends the flow. Nothing is returned to, and the next message starts it again. */
export const END = '$end';
/** The target of an edge that forgets the variables and goes to the entry node. Nothing is returned to. */
export const RESTART = '$restart';
/** The targets that are no node. */
export const SPECIAL_TARGETS = [RETURN, END, RESTART];
export const MAX_BUTTONS = 20;
export const MAX_VALUE_LENGTH = 1000;
export const MAX_NODES = 200;
export const MAX_EDGES = 50;
/** Two weeks. */
const MAX_TIMEOUT_MINUTES = 20_160;

export const OPERATORS = [
  'eq',
  'neq',
  'gt',
  'gte',
  'lt',
  'lte',
  'contains',
  'matches',
  'exists',
  'not_exists',
] as const;

/** What an `ask` node can wait for. */
const EXPECTED = [
  'text',
  'name',
  'number',
  'date',
  'time',
  'yes_no',
  'email',
  'phone',
  'choice',
  'file',
  'consent',
] as const;

const filled = (maxLength: number): z.ZodString =>
  z.string().max(maxLength).regex(/\S/, says('blank', 'must not be blank'));
const id = filled(100).regex(/^(?!\$)/, says('bad_node_id', 'must not start with $'));
const toolName = filled(200);
export const variableName = z
  .string()
  .max(100)
  .regex(
    /^(?!__proto__$)[^\s\d.{}][^\s.{}]*$/,
    says('bad_variable_name', 'must be one word with no dot, such as "first_name"'),
  );
const scalar = z.union([z.string().max(MAX_VALUE_LENGTH), z.number(), z.boolean()]);

const comparison = {
  operator: z.enum(OPERATORS).describe('Text is compared as rules compare it.'),
  value: z
    .union([scalar, z.array(scalar).min(1).max(100)])
    .optional()
    .describe('Of a list, contains needs all, and eq and matches any.'),
};

const always = z
  .strictObject({ type: z.literal('always') })
  .describe('Taken when no other edge is. Not from a stage.');

const llmDecision = z
  .strictObject({
    type: z.literal('llm_decision'),
    description: filled(2000).describe('When the model should pick it.'),
  })
  .describe("The model picks it, in the stage's own call. Only from a stage.");

const variable = z
  .strictObject({
    type: z.literal('variable'),
    name: filled(200).describe('A variable, or a path into one, such as choice.starts_at.'),
    ...comparison,
  })
  .describe(
    'Compares a variable. With matches, a group such as (?<code>\\d+) sets the variable of its name.',
  );

const toolResult = z
  .strictObject({
    type: z.literal('tool_result'),
    tool: toolName.optional().describe('Any tool if left out.'),
    status: z.enum(['success', 'error']).optional().describe('Either if left out.'),
    path: filled(200).optional().describe('A part of the result to compare, such as slots.length.'),
    operator: comparison.operator.optional().describe('If left out, eq with a value, and exists with none.'),
    value: comparison.value,
  })
  .describe("Looks at a tool's latest result from this visit to the node.");

const intent = z
  .strictObject({ type: z.literal('intent'), name: filled(100) })
  .describe("The message has this one of the agent's intents.");

const timeout = z
  .strictObject({ type: z.literal('timeout'), minutes: z.number().positive().max(MAX_TIMEOUT_MINUTES) })
  .describe('Taken once, when the customer has been silent this long at the node.');

const edge = z.strictObject({
  id: id.optional().describe('What the model calls this exit. Its "to" if left out.'),
  to: filled(100).describe(`A node's id, ${END}, ${RESTART}, or ${RETURN} to leave a global node's chain.`),
  priority: z.number().optional().describe('Higher ones are tried first. 0 if left out.'),
  condition: z.discriminatedUnion('type', [always, llmDecision, variable, toolResult, intent, timeout]),
});

const common = {
  id,
  name: z.string().max(200).optional().describe('A title, for people.'),
  edges: z.array(edge).max(MAX_EDGES).optional(),
  skip_rules: z
    .boolean()
    .optional()
    .describe("While the conversation is here, the agent's rules are passed over."),
  position: z.strictObject({ x: z.number(), y: z.number() }).optional().describe('Its place on a canvas.'),
};

const stage = z.strictObject({
  ...common,
  type: z.literal('prompt').describe('A stage: the model converses.'),
  instructions: filled(MAX_TEXT_LENGTH).describe(
    "They follow the agent's prompt, and may hold {{variables}}.",
  ),
  tools: z.array(toolName).max(100).optional().describe('The only tools that the model has here.'),
  collect: z
    .array(
      z.strictObject({
        name: variableName,
        type: z.enum(['string', 'number', 'integer', 'boolean']).optional().describe('string if left out.'),
        description: z.string().max(1000).optional(),
      }),
    )
    .max(50)
    .optional()
    .describe('Variables that the model may set.'),
});

const say = z.strictObject({
  ...common,
  type: z
    .literal('say')
    .describe('Sends a text. With an edge on reply or choice, or a timeout, it is a question, and waits.'),
  text: filled(MAX_TEXT_LENGTH).describe('Markdown, with {{variables}}.'),
  buttons: z
    .union(
      [z.array(filled(MAX_LABEL_LENGTH)).max(MAX_BUTTONS), z.string().regex(/^\{\{[^{}]+\}\}$/)],
      says(
        'bad_buttons',
        'must be up to {maximum} labels, or one variable such as "{{query_available_slots.slots}}"',
        { maximum: MAX_BUTTONS },
      ),
    )
    .optional()
    .describe('Labels, or "{{a.list}}" whose items have a label.'),
  ...attachedShape,
});

const ask = z.strictObject({
  ...common,
  type: z.literal('ask').describe('Asks, and waits until the answer is what it expects.'),
  text: say.shape.text,
  variable: variableName.describe('Where the answer is kept.'),
  expects: z.enum(EXPECTED),
  buttons: say.shape.buttons,
  retry_text: filled(MAX_TEXT_LENGTH).optional().describe('Said before it asks again.'),
});

const ownText = filled(MAX_VALUE_LENGTH);
const ownTexts = <Name extends string>(names: readonly Name[]) =>
  z
    .partialRecord(
      z.enum(names),
      z.union([ownText, z.strictObject({ es: ownText.optional(), en: ownText.optional() })]),
    )
    .optional()
    .describe('Replaces built-in texts, for every customer or for each language.');

const booking = z.strictObject({
  ...common,
  type: z
    .literal('booking')
    .describe('The whole dialogue of booking, listing, moving, confirming and cancelling.'),
  texts: ownTexts(TEXT_NAMES),
});

const shop = z.strictObject({
  ...common,
  type: z
    .literal('shop')
    .describe('The whole dialogue of finding products, ordering, and asking after an order.'),
  texts: ownTexts(SHOP_TEXT_NAMES),
});

const answer = z.strictObject({
  ...common,
  type: z.literal('answer').describe('Answers the message from shared records and documents, with no model.'),
  text: say.shape.text.optional().describe('Said when it finds nothing.'),
  buttons: say.shape.buttons,
});

const tool = z.strictObject({
  ...common,
  type: z.literal('tool').describe('Calls a tool once, and keeps the result under its name.'),
  tool: toolName,
  arguments: z
    .record(z.string(), z.unknown())
    .optional()
    .describe('A value that is just "{{a.variable}}" keeps its type.'),
});

const setVariables = z.strictObject({
  ...common,
  type: z.literal('set_variables').describe('Sets variables.'),
  variables: z.record(variableName, z.unknown()).describe('Values may hold {{variables}}. Null unsets one.'),
});

const global = {
  global_condition: z
    .discriminatedUnion('type', [llmDecision, variable, toolResult, intent])
    .describe('When the conversation leaves where it is for this node.'),
};

/** The schema of a flow. It has no defaults, so a flow reads back just as it was written. */
export const flowShape = z
  .strictObject({
    entry_node_id: filled(100).describe('Where a conversation starts.'),
    nodes: z
      .array(z.discriminatedUnion('type', [stage, say, ask, answer, booking, shop, tool, setVariables]))
      .max(MAX_NODES),
    global_nodes: z
      .array(
        z.discriminatedUnion('type', [
          stage.extend(global),
          say.extend(global),
          ask.extend(global),
          answer.extend(global),
          booking.extend(global),
          shop.extend(global),
          tool.extend(global),
          setVariables.extend(global),
        ]),
      )
      .max(MAX_EDGES)
      .optional()
      .describe(
        'Entered from anywhere. When their chain is over, the conversation goes back to where it was.',
      ),
  })
  .meta({ title: 'Turno flow' });

export type Flow = z.infer<typeof flowShape>;
export type FlowNode = Flow['nodes'][number];
/** A node that is entered from anywhere, when its condition becomes true. */
export type GlobalNode = NonNullable<Flow['global_nodes']>[number];
/** A node in which the model converses. */
export type Stage = z.infer<typeof stage>;
/** A node that sends a text. */
export type Say = z.infer<typeof say>;
/** A node that asks for one value. */
export type Ask = z.infer<typeof ask>;
export type Booking = z.infer<typeof booking>;
export type Shop = z.infer<typeof shop>;
export type Edge = z.infer<typeof edge>;
export type Condition = Edge['condition'];
export type Operator = (typeof OPERATORS)[number];

/** The part of a condition that a well-formed flow and an outline both have. */
interface AnyCondition {
  type: string;
  name?: string;
  operator?: Operator;
}

/** Whether a condition is about the customer's latest message: its intent, `reply` or `choice`. */
export function isAboutMessage({ type, name = '' }: AnyCondition): boolean {
  return type === 'intent' || (type === 'variable' && /^(reply|choice)(\.|$)/.test(name));
}

/** Whether a condition holds for any message that has a text. */
export function isAnyAnswer({ type, name, operator }: AnyCondition): boolean {
  return type === 'variable' && name === 'reply' && operator === 'exists';
}

/** Whether a node sends a text and then waits. A `say` does when one of its edges depends on the answer, or on there being none. */
export function isQuestion(node: { type: string; edges?: { condition: AnyCondition }[] }): boolean {
  if (node.type === 'ask') return true;
  return (
    node.type === 'say' &&
    (node.edges ?? []).some(({ condition }) => isAboutMessage(condition) || condition.type === 'timeout')
  );
}

/** Whether a node has no way on but its timeouts, and so is the end for a customer who answers. */
export function isLast({ edges = [] }: FlowNode): boolean {
  return edges.every(({ condition }) => condition.type === 'timeout');
}

/** The name by which a model picks this edge. */
export function exitName(edge: { id?: string; to: string }): string {
  return edge.id ?? edge.to;
}
