import { describe, expect, test } from 'vitest';
import { PRESETS, TEMPLATES } from '../../../presets/index.js';
import { MatchBudget } from '../../../src/engine/budget.js';
import { compileRule, firstMatch } from '../../../src/engine/rules.js';
import { inLanguage } from '../../../src/features/presets/in-language.js';
import { FOR_A_PERSON, GREETINGS, REQUESTS, THANKS } from './messages.js';

const all = [...TEMPLATES, ...PRESETS].flatMap(([id, { agent }]) =>
  ['es', 'en'].map((language) => ({ id, language, agent: inLanguage(agent, language) })),
);

describe.each(all)('the rules of $id in $language', ({ language, agent }) => {
  const rules = agent.rules.map(compileRule);
  const ruleFor = async (text) => rules[await firstMatch(rules, text, new MatchBudget())];
  const whose = async (texts, isOdd) => {
    const found = await Promise.all(texts.map(ruleFor));
    return texts.filter((_, index) => isOdd(found[index]));
  };

  test('answer a greeting with buttons, and thanks with no handoff', async () => {
    expect(await whose(GREETINGS[language], (rule) => rule !== rules[0])).toEqual([]);
    expect(rules[0].buttons.length).toBeGreaterThan(1);
    expect(await whose(THANKS[language], (rule) => !rule || rule.action)).toEqual([]);
  });

  test('swallow no request', async () => {
    expect(await whose(REQUESTS[language], Boolean)).toEqual([]);
  });

  test('hand over when a person is asked for, and whenever they say so', async () => {
    expect(await whose(FOR_A_PERSON[language], (rule) => rule?.action?.type !== 'handoff')).toEqual([]);
    const promise = /avisé|pasé|I've (also )?(asked|passed|alerted|let)/;
    for (const { response, action } of rules)
      expect(action?.type === 'handoff', response).toBe(promise.test(response));
  });
});

test.each([
  ['clinica', 'es', 'hola, es una emergencia', 'número de emergencias'],
  ['clinica', 'es', '¡Urgencia!', 'número de emergencias'],
  ['clinica', 'en', 'my father has chest pain', 'emergency number'],
  ['clinica', 'es', "let me talk to someone, he can't breathe", 'emergency number'],
  ['citas', 'en', 'this is an emergency', 'emergency number'],
  ['citas', 'es', '¿eres un bot?', 'asistente automático'],
  ['soporte', 'es', 'ayuda', 'Escríbeme tu pregunta'],
  ['soporte', 'en', 'I have a problem', 'what happened'],
  ['soporte', 'en', 'I have a question', 'type your question'],
  ['ventas', 'es', 'mi tarjeta es 4111 1111 1111 1111', 'no envíes datos'],
  ['ventas', 'es', 'necesito factura', 'datos de facturación'],
  ['ventas', 'en', "I'd like to buy wholesale", 'handles wholesale'],
  ['ventas', 'en', 'just looking, thanks', 'no pressure'],
])('%s in %s has a rule for "%s"', async (id, language, text, answer) => {
  const { rules } = all.find((one) => one.id === id && one.language === language).agent;
  expect(rules[await firstMatch(rules.map(compileRule), text, new MatchBudget())]?.response).toContain(
    answer,
  );
});
