import { BOOKING_TEXTS } from '../../src/engine/booking/texts.js';
import {
  type Both,
  type GlobalNodeData,
  LANGUAGES,
  type Language,
  type NodeData,
  type RuleData,
} from '../shape.js';
import { always } from './edges.js';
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

/** What a business with no booking node listens for besides. A bare "urgent" is most often about a delivery. */
const MORE_SIGNS = {
  es: String.raw`(^|[^o] )(es|hay|tengo|tenemos) una (emergencia|urgencia)|\b(emergencia medica|ambulancia|infarto|convulsion\w*|desmay\w+|intoxic\w+|electrocut\w+|hemorragia|sangrando|mucha sangre|no respira|cuesta respirar|falta el aire|se (esta )?ahoga\w*|se trago|reaccion alergica|duele (mucho|muchisimo|el pecho)|se prendio fuego|incendio|fuga de gas)\b`,
  en: String.raw`\b(medical emergency|ambulance|heart attack|seizure|fainted|passed out|collapsed|poisoned|electrocuted|is bleeding|bleeding (a lot|heavily|badly)|(not|isn'?t|stopped|trouble) breathing|is choking|swallowed|allergic reaction|(severe|terrible|a lot of) pain|(caught|is on) fire|gas leak)\b`,
};

/** Where `emergencyNodes` lead. */
export const ALERT_NODE: NodeData = {
  id: 'alert',
  name: { es: 'Avisar al equipo', en: 'Alert the team' },
  type: 'tool',
  tool: 'handoff_to_human',
  arguments: { reason: { es: 'Puede ser una emergencia.', en: 'It may be an emergency.' } },
};

/** Global nodes that hear an emergency in either language, whichever was installed, and give advice in that one. */
export function emergencyNodes(
  name = 'emergency',
  signs: Both<string[]> = either(SIGNS, { es: [MORE_SIGNS.es], en: [MORE_SIGNS.en] }),
  advice: Both = BOOKING_TEXTS.emergency,
): GlobalNodeData[] {
  return LANGUAGES.map((language) => ({
    id: `${name}_${language}`,
    name: { es: `Emergencia (${language})`, en: `Emergency (${language})` },
    type: 'say',
    text: advice[language],
    global_condition: { type: 'variable', name: 'reply', operator: 'matches', value: signs[language] },
    edges: [always('alert')],
  }));
}
