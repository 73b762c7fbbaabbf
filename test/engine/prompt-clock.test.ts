import { expect, test } from 'vitest';
import { compileAgent } from '../../src/engine/agent.js';
import { conversation } from '../../src/engine/prompt.js';

const agentIn = (timezone) =>
  compileAgent({ timezone, language: 'es', rules: [], intents: [], flow: null }, null);
const clockOf = (agent, now) =>
  /It is now (.*)\./.exec(conversation({ agent, message: {} }, [], [], new Date(now), 'hola')[0].text)[1];

test("a model is told the minute of each call, in its own agent's zone", () => {
  const [madrid, lima] = [agentIn('Europe/Madrid'), agentIn('America/Lima')];
  expect(clockOf(madrid, '2027-03-28T00:59:59Z')).toBe(
    'Sunday 2027-03-28 01:59 in Europe/Madrid (GMT+01:00)',
  );
  expect(clockOf(lima, '2027-03-28T00:59:59Z')).toBe('Saturday 2027-03-27 19:59 in America/Lima (GMT-05:00)');
  expect(clockOf(madrid, '2027-03-28T01:00:00Z')).toBe(
    'Sunday 2027-03-28 03:00 in Europe/Madrid (GMT+02:00)',
  );
});
