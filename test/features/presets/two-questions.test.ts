import { expect, test } from 'vitest';
import { sharedWorld } from '../../support/gateway.js';
import { dentalClinic } from './clinic.js';
import { CLINIC_DOCUMENT } from './questions.js';

// The messages are model-written and model-labelled.

const world = sharedWorld({ model: false });

const ENGLISH = `We are at 12 Oak Street. There is free parking behind the building.

We take cards and cash.

We see children from the age of 3.`;

async function replies(language: string, content: string, opening: string, messages: string[]) {
  const { admin, patient } = await dentalClinic(world, { language });
  await admin.graphql('mutation ($input: DocumentInput!) { addDocument(input: $input) { id } }', {
    input: { title: 'Info', content, language },
  });
  const texts: string[] = [];
  for (const message of messages) texts.push((await patient().say(opening, message)).text);
  return texts;
}

const SPANISH_CASES: [string, RegExp][] = [
  ['¿dónde quedan? ¿y cuánto sale la limpieza?', /Limpieza.*55.*Durango/s],
  ['cuanto sale la limpieza y donde quedan', /Limpieza.*55.*Durango/s],
  ['precio de la limpieza y direccion', /Limpieza.*55.*Durango/s],
  ['¿cuánto sale la limpieza? ¿atienden niños?', /55.*3 años/s],
  ['¿atienden niños? ¿tienen rampa?', /3 años.*rampa/s],
  ['hay estacionamiento? aceptan tarjeta? donde quedan?', /estacionamiento.*tarjeta.*Durango/s],
  ['¿hay estacionamiento? ¿tienen wifi gratis?', /estacionamiento.*Para lo otro/s],
  ['cuanto sale la limpieza? cuanto dura?', /^Limpieza[^\n]*\n\n¿Qué servicio/],
  ['cuanto sale la limpieza? y el blanqueamiento?', /55.*200/s],
  [
    'cuanto sale la limpieza? y la consulta? cuanto duran?',
    /^Limpieza[^\n]*\nConsulta[^\n]*\n\n¿Qué servicio/,
  ],
  ['cuanto sale la limpieza? me podrian informar por favor?', /^Limpieza[^\n]*\n\n¿Qué servicio/],
  ['che tienen cochera? se puede pagar con tarjeta', /estacionamiento.*tarjeta/s],
  ['donde estan ubicados y a q hora abren', /9 a 19.*Durango/s],
  ['teneis parking? aceptais tarjeta?', /estacionamiento.*tarjeta/s],
  ['q precio tiene el blanqueamiento, aceptan metlife?', /200.*MetLife/s],
  ['hola, como estas? donde quedan? me dices?', /^[^\n]*Durango[^\n]*\n\n¿Qué servicio/],
];

const ENGLISH_CASES: [string, RegExp][] = [
  ['is there parking? and do you take cards?', /parking.*cards/s],
  ['how much is a cleaning, and do you see kids?', /55.*children/s],
  ['where are you? how much is whitening? do you take cards?', /200.*Oak.*cards/s],
  ['do you take cards? is there a play area?', /cards.*the rest of what you ask/s],
  ['whats ur address and do u take cash', /Oak.*cash/s],
  ['can you help me? how much is a cleaning?', /^Limpieza[^\n]*\n\nWh/],
  ['is there parking? is it free?', /^[^\n]*parking[^\n]*\n\nWh/],
];

test.each([
  ['es', CLINIC_DOCUMENT, 'quiero un turno', SPANISH_CASES, /¿Qué servicio/],
  ['en', ENGLISH, 'I need an appointment', ENGLISH_CASES, /service/],
])(
  'each side question of a message is answered, and the booking goes on (%s)',
  async (language, content, opening, cases, question) => {
    const texts = await replies(
      language,
      content,
      opening,
      cases.map(([message]) => message),
    );
    for (const [at, [message, answers]] of cases.entries()) {
      expect.soft(texts[at], message).toMatch(answers);
      expect.soft(texts[at], message).toMatch(question);
    }
  },
  120_000,
);
