import type { Rule as RuleShape, RuleType as RuleTypeName } from '../src/engine/rules.js';
import { builder, enumOf } from './builder.js';

const RuleType = enumOf<RuleTypeName>(
  'RuleType',
  'How a rule compares. Case, accents and repeated spaces never matter.',
  {
    exact: 'The message is one of the patterns, apart from the punctuation and emoji around it.',
    contains: 'Every pattern is in the message, each at the start of a word.',
    starts_with: 'The message starts with one of the patterns.',
    regex: 'One of the patterns, a regex with no lookaround or backreference, is found in the message.',
  },
);

const ABOUT = {
  rule: 'Answers a message at once, with no model.',
  type: 'How it compares.',
  pattern: 'What it looks for.',
  response: 'The answer, in Markdown.',
  buttons: 'Labels to offer. A press arrives as a message with the label as its text.',
};

export const Rule = builder.objectRef<RuleShape>('Rule').implement({
  description: ABOUT.rule,
  fields: (t) => ({
    type: t.expose('type', { type: RuleType, description: ABOUT.type }),
    pattern: t.stringList({ description: ABOUT.pattern, resolve: ({ pattern }) => [pattern].flat() }),
    response: t.exposeString('response', { description: ABOUT.response }),
    buttons: t.stringList({ description: ABOUT.buttons, resolve: ({ buttons }) => buttons ?? [] }),
  }),
});

export const RuleInput = builder.inputType('RuleInput', {
  description: ABOUT.rule,
  fields: (t) => ({
    type: t.field({ type: RuleType, required: true, description: ABOUT.type }),
    pattern: t.stringList({ required: true, description: `${ABOUT.pattern} One string will do.` }),
    response: t.string({ required: true, description: ABOUT.response }),
    buttons: t.stringList({ description: ABOUT.buttons }),
  }),
});
