import fc from 'fast-check';
import { expect, test } from 'vitest';
import { classify } from '../../src/engine/language/intents/classify.js';
import { Intents } from '../../src/engine/language/intents/intents.js';
import { learn } from '../../src/engine/language/intents/learn.js';
import { Pace } from '../../src/engine/pace.js';

const intent = (name, examples) => ({ name, examples: examples.split('|') });
const HOURS = intent(
  'hours',
  'a qué hora abren|cuál es el horario|hasta qué hora atienden|abren los sábados|cuándo cierran',
);
const PAYING = intent(
  'paying',
  'do you take cards|how can I pay|can I pay by transfer|is cash ok|payment methods',
);
const OFF_TOPIC = [
  'hola',
  'do you have wifi',
  'can I bring my dog',
  'cuál es tu nombre',
  'quiero un turno',
  '',
  '?',
  '🙂',
];

test('finds an intent through typos, synonyms and a long greeting', async () => {
  const intents = new Intents([HOURS, PAYING]);
  const story = 'Hola, buenas tardes, soy Marta, paciente de la doctora desde hace mucho tiempo y vivo lejos';
  for (const text of ['a q ora avren', 'horarios?', `${story}. ¿Abren el sábado?`])
    expect(await intents.of(text)).toBe('hours');
  for (const text of ['can i pay with a card', 'PAYMENTS', 'amex?'])
    expect(await intents.of(text)).toBe('paying');
});

test.for([[[HOURS]], [[PAYING]], [[HOURS, PAYING]]])(
  'takes nothing off topic, with one intent or more',
  async ([list]) => {
    const intents = new Intents(list);
    for (const text of OFF_TOPIC) expect(await intents.of(text), text).toBeNull();
  },
);

test('an example always has its intent, the first if two have it, and learning again changes nothing', async () => {
  const example = fc.stringMatching(/^[a-f]{1,4}( [a-f]{1,4}){0,3}$/);
  const lists = fc.array(fc.array(example, { minLength: 1, maxLength: 5 }), { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(lists, async (given) => {
      const classifier = await new Pace().run(learn(given));
      expect(await new Pace().run(learn(given))).toEqual(classifier);
      for (const text of given[0]) expect(classify(classifier, text)).toEqual({ intent: 0, sure: true });
    }),
    { seed: 16, numRuns: 25 },
  );
});
