import { expect, test } from 'vitest';
import { fallbackText } from '../../src/engine/texts.js';

test.for([
  [{ es: 'A', en: 'B' }, 'es-MX', 'en', /^A$/],
  [{ es: 'A', 'es-MX': 'B' }, 'es_mx', 'en', /^B$/],
  [{ 'es-AR': 'A', en: 'B' }, 'es', 'en', /^A$/],
  [{ en: 'A' }, 'es', 'en', /^Perdón/],
  [{ es: 'A', en: 'B' }, 'fr', 'en', /^B$/],
  [{ es: 'A' }, null, 'en', /^A$/],
  [{}, null, 'es-CO', /^Perdón/],
  [{}, 'de', 'fr', /^Sorry/],
])('with %j, a customer in %s of an agent in %s gets %s', ([messages, customer, agent, expected]) => {
  expect(fallbackText(messages, { customer, agent })).toMatch(expected);
});
