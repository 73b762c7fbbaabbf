import type { StepJson } from '../src/core/conversations/json.js';
import type { NodeStep } from '../src/engine/steps.js';
import { builder, enumOf } from './builder.js';
import { Tokens } from './outcome.js';
import { Problem } from './problem.js';

const StepType = enumOf<StepJson['type']>('StepType', 'What a step did.', {
  transcript: 'A voice note was turned into text.',
  rule: 'A rule matched.',
  model: 'The model was called.',
  tool: 'A tool was called.',
  node: 'The flow came to a node.',
  warning: 'Something in the flow was amiss, such as a variable with no value.',
});

export const Step = builder.objectRef<StepJson>('Step').implement({
  description: 'One thing that a turn did. Fields that its type does not have are null.',
  fields: (t) => ({
    type: t.expose('type', { type: StepType, description: 'What it did.' }),
    node: t.exposeString('node', { nullable: true, description: "The node's id." }),
    reason: t.exposeString('reason', { nullable: true, description: 'Why the flow came to it.' }),
    problem: t.expose('problem', {
      type: Problem,
      nullable: true,
      description: "A node's reason or a flow's warning, with its code. Older runs have none.",
    }),
    durationMs: t.exposeInt('duration_ms', { nullable: true, description: 'How long a call took.' }),
    ok: t.exposeBoolean('ok', { nullable: true, description: 'Whether a call worked.' }),
    ruleIndex: t.exposeInt('rule_index', {
      nullable: true,
      description: "The rule's place among the rules, from 0.",
    }),
    model: t.exposeString('model', { nullable: true, description: 'The model that answered.' }),
    text: t.exposeString('text', {
      nullable: true,
      description: 'What the model wrote, without its reasoning.',
    }),
    tokens: t.expose('tokens', { type: Tokens, nullable: true, description: 'What the model call used.' }),
    tool: t.exposeString('tool', { nullable: true, description: "The tool's name." }),
    arguments: t.expose('arguments', {
      type: 'JSON',
      nullable: true,
      description: 'What the tool was given.',
    }),
    result: t.expose('result', { type: 'JSON', nullable: true, description: 'What the tool gave back.' }),
    warning: t.exposeString('warning', {
      nullable: true,
      description: 'What was amiss, such as a provider that was passed over.',
    }),
    error: t.exposeString('error', {
      nullable: true,
      description: "The provider's error, or the cause of a tool's failure.",
    }),
  }),
});

export const NodeVisit = builder.objectRef<NodeStep>('NodeVisit').implement({
  description: 'A node that a turn passed.',
  fields: (t) => ({
    id: t.exposeString('node', { description: "The node's id." }),
    reason: t.exposeString('reason', { description: 'Why the flow came to it: the edge that was taken.' }),
  }),
});
