import type { Check as CheckShape, Expectation as Expected } from '../src/core/agents/check-input.js';
import { builder } from './builder.js';
import { RunPath } from './outcome.js';

const ABOUT = {
  check: 'An example conversation that must pass before a publish.',
  name: 'What it is about.',
  language: "The customer's language.",
  turns: 'Its messages, in order.',
  turn: 'A message, and what is expected of its turn.',
  message: 'What the customer writes.',
  timeout: 'In place of a message: the customer stays silent until a timeout edge is taken.',
  expect: 'What must hold. What is left out may be anything.',
  path: 'What answers.',
  node: "The flow's node that the turn ends at.",
  contains: 'Texts that the replies or their buttons hold, whatever the case and accents.',
  tool: 'A tool that the turn calls.',
};

const Expectation = builder.objectRef<Expected>('Expectation').implement({
  description: ABOUT.expect,
  fields: (t) => ({
    path: t.expose('path', { type: RunPath, nullable: true, description: ABOUT.path }),
    node: t.exposeString('node', { nullable: true, description: ABOUT.node }),
    contains: t.stringList({
      description: ABOUT.contains,
      resolve: ({ contains }) => [contains ?? []].flat(),
    }),
    tool: t.exposeString('tool', { nullable: true, description: ABOUT.tool }),
  }),
});

const CheckTurn = builder.objectRef<CheckShape['turns'][number]>('CheckTurn').implement({
  description: ABOUT.turn,
  fields: (t) => ({
    message: t.exposeString('message', { description: ABOUT.message }),
    timeout: t.exposeBoolean('timeout', { nullable: true, description: ABOUT.timeout }),
    expect: t.field({ type: Expectation, description: ABOUT.expect, resolve: ({ expect }) => expect ?? {} }),
  }),
});

export const Check = builder.objectRef<CheckShape>('Check').implement({
  description: ABOUT.check,
  fields: (t) => ({
    name: t.exposeString('name', { description: ABOUT.name }),
    language: t.exposeString('language', { nullable: true, description: ABOUT.language }),
    turns: t.expose('turns', { type: [CheckTurn], description: ABOUT.turns }),
  }),
});

const ExpectationInput = builder.inputType('ExpectationInput', {
  description: ABOUT.expect,
  fields: (t) => ({
    path: t.field({ type: RunPath, description: ABOUT.path }),
    node: t.string({ description: ABOUT.node }),
    contains: t.stringList({ description: ABOUT.contains }),
    tool: t.string({ description: ABOUT.tool }),
  }),
});

const CheckTurnInput = builder.inputType('CheckTurnInput', {
  description: ABOUT.turn,
  fields: (t) => ({
    message: t.string({ description: ABOUT.message }),
    timeout: t.boolean({ description: ABOUT.timeout }),
    expect: t.field({ type: ExpectationInput, description: ABOUT.expect }),
  }),
});

export const CheckInput = builder.inputType('CheckInput', {
  description: ABOUT.check,
  fields: (t) => ({
    name: t.string({ required: true, description: ABOUT.name }),
    language: t.string({ description: ABOUT.language }),
    turns: t.field({ type: [CheckTurnInput], required: true, description: ABOUT.turns }),
  }),
});
