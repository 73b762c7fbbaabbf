import type { Intent as IntentShape } from '../src/engine/language/intents/intents.js';
import { builder } from './builder.js';

const ABOUT = {
  intent: 'Something that customers want, taught by examples.',
  name: 'What rules and conditions call it.',
  examples: 'Messages that have it, as customers write them.',
};

export const Intent = builder.objectRef<IntentShape>('Intent').implement({
  description: ABOUT.intent,
  fields: (t) => ({
    name: t.exposeString('name', { description: ABOUT.name }),
    examples: t.exposeStringList('examples', { description: ABOUT.examples }),
  }),
});

export const IntentInput = builder.inputType('IntentInput', {
  description: ABOUT.intent,
  fields: (t) => ({
    name: t.string({ required: true, description: ABOUT.name }),
    examples: t.stringList({ required: true, description: ABOUT.examples }),
  }),
});
