import type {
  RuleAction as Action,
  Rule as RuleShape,
  RuleType as RuleTypeName,
} from '../src/engine/rules.js';
import { builder, enumOf } from './builder.js';
import { Location, LocationInput } from './file.js';

const RuleType = enumOf<RuleTypeName>(
  'RuleType',
  'How a rule compares. Case, accents and repeated spaces never matter.',
  {
    exact: 'The message is one of the patterns, apart from the punctuation and emoji around it.',
    contains: 'Every pattern is in the message, each at the start of a word.',
    starts_with: 'The message starts with one of the patterns.',
    regex: 'One of the patterns, a regex with no lookaround or backreference, is found in the message.',
    intent: "The message has one of the agent's intents that the patterns name.",
  },
);

const ABOUT = {
  rule: 'Answers a message at once, with no model.',
  type: 'How it compares.',
  action: 'What a rule does beside answering.',
  actionType: 'Which action it is.',
  tool: "The tool's name.",
  arguments: "The tool's arguments. {{reply}} stands for the message.",
  pattern: 'What it looks for.',
  response: 'The answer, in Markdown.',
  files: 'Files to send with the answer, by id or name.',
  location: 'A place to send with the answer.',
  buttons: 'Labels to offer. A press arrives as a message with the label as its text.',
};

const RuleActionType = enumOf<Action['type']>('RuleActionType', 'What a rule does beside answering.', {
  handoff: 'Hands the conversation to a person.',
  tool: 'Calls a tool first. The response is sent only if the call works, and may quote its result.',
});

const RuleAction = builder.objectRef<Action>('RuleAction').implement({
  description: ABOUT.action,
  fields: (t) => ({
    type: t.field({ type: RuleActionType, description: ABOUT.actionType, resolve: (action) => action.type }),
    tool: t.string({
      nullable: true,
      description: ABOUT.tool,
      resolve: (action) => (action.type === 'tool' ? action.tool : null),
    }),
    arguments: t.field({
      type: 'JSON',
      nullable: true,
      description: ABOUT.arguments,
      resolve: (action) => (action.type === 'tool' ? action.arguments : null),
    }),
  }),
});

const RuleActionInput = builder.inputType('RuleActionInput', {
  description: ABOUT.action,
  fields: (t) => ({
    type: t.field({ type: RuleActionType, required: true, description: ABOUT.actionType }),
    tool: t.string({ description: ABOUT.tool }),
    arguments: t.field({ type: 'JSON', description: ABOUT.arguments }),
  }),
});

export const Rule = builder.objectRef<RuleShape>('Rule').implement({
  description: ABOUT.rule,
  fields: (t) => ({
    type: t.expose('type', { type: RuleType, description: ABOUT.type }),
    pattern: t.stringList({ description: ABOUT.pattern, resolve: ({ pattern }) => [pattern].flat() }),
    response: t.exposeString('response', { description: ABOUT.response }),
    buttons: t.stringList({ description: ABOUT.buttons, resolve: ({ buttons }) => buttons ?? [] }),
    files: t.idList({ description: ABOUT.files, resolve: ({ files }) => files ?? [] }),
    location: t.expose('location', { type: Location, nullable: true, description: ABOUT.location }),
    action: t.expose('action', { type: RuleAction, nullable: true, description: ABOUT.action }),
  }),
});

export const RuleInput = builder.inputType('RuleInput', {
  description: ABOUT.rule,
  fields: (t) => ({
    type: t.field({ type: RuleType, required: true, description: ABOUT.type }),
    pattern: t.stringList({ required: true, description: `${ABOUT.pattern} One string will do.` }),
    response: t.string({ required: true, description: ABOUT.response }),
    buttons: t.stringList({ description: ABOUT.buttons }),
    files: t.idList({ description: ABOUT.files }),
    location: t.field({ type: LocationInput, description: ABOUT.location }),
    action: t.field({ type: RuleActionInput, description: ABOUT.action }),
  }),
});
