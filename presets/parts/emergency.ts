import { BOOKING_TEXTS } from '../../src/engine/booking/texts.js';
import type { Language, RuleData } from '../shape.js';
import { clause, either } from './phrases.js';

const SIGNS = either(
  clause({
    es: '((esto )?es|tengo|tenemos) (una (emergencia|urgencia)|(muy )?urgente)',
    en: "(this is|it is|it'?s|i have|we have) (an? (medical )?emergency|(very )?urgent)",
  }),
  {
    es: [
      String.raw`^\W*(emergencia|urgencia)\W*$|\bno (puedo|puede) respirar\b|\bdolor (muy )?(fuerte )?(en el|de) pecho\b|\besta inconsciente\b`,
    ],
    en: [String.raw`^\W*emergency\W*$|\b(can'?t|cannot) breathe\b|\bchest pains?\b|\bis unconscious\b`],
  },
);

const ALERTED = { es: 'También avisé al equipo.', en: "I've also alerted our team." };

/**
 * The rule for an emergency that is told in `language`, or in the installed one. The booking node knows many more ways
 * to tell one. This comes before the rule that would give "I need a person, he can't breathe" no advice.
 */
export function emergency(language?: Language): RuleData {
  const { es, en } = BOOKING_TEXTS.emergency;
  const response = { es: `${es} ${ALERTED.es}`, en: `${en} ${ALERTED.en}` };
  return {
    type: 'regex',
    pattern: language ? SIGNS[language] : SIGNS,
    response: language ? response[language] : response,
    action: { type: 'handoff' },
  };
}
