import { fold } from './text.js';

const setOf = (list: string): Set<string> => new Set(list.trim().split(/\s+/));
const wordsOf = (text: string): string[] => fold(text.slice(0, 1000)).whole.match(/\p{L}+/gu) ?? [];

/** Common words that only one of the two languages has, without accents. */
const DISTINCTIVE_WORDS = {
  es: setOf(`el la los las un una al del de con en para por que y pero si ya muy mas mi tu su te se le lo es esta estoy
    hay tengo quiero necesito puedo puede hablar alguien persona ayuda hola gracias favor ahora duele mucho urgente llama
    turno cita queria quisiera manana tarde hoy lunes martes miercoles jueves viernes sabado buenas buenos cuanto donde cuando
    cancelar cambiar reservar tienen`),
  en: setOf(`the an of to in on at for with and but if not my your you i it is are am have want need can could talk speak
    someone person human help hello hi thanks please now hurts very urgent call this that what will
    appointment book booking any openings tomorrow today monday tuesday wednesday thursday friday saturday morning afternoon
    how where when do like cancel reschedule move hey yes
    before after next week appt tues weds thurs pls plz dont cant mornings afternoons texting messages messaging sending offers unsubscribe`),
};

const AGREEING =
  setOf(`si sip ok okay oka okey vale dale bueno listo claro perfecto genial correcto exacto de acuerdo por
  favor porfa muchas gracias confirmo confirmado confirmar ahi alli estare voy hola
  yes yeah yep yup y sure fine good great perfect right alright all sounds please thanks thank you confirm confirmed
  i ll will be there see then hi hello`);

/** Whether a text is in Spanish or English, or null if it does not show. */
export function languageOf(text: string): 'en' | 'es' | null {
  const words = wordsOf(text);
  const count = (known: Set<string>): number => words.filter((word) => known.has(word)).length;
  const [es, en] = [count(DISTINCTIVE_WORDS.es), count(DISTINCTIVE_WORDS.en)];
  if (es > 2 * en) return 'es';
  return en > 2 * es ? 'en' : null;
}

/** Whether a message only agrees, without saying to what: "si", "ok, thanks", "1", a thumbs-up. */
export function onlyAgrees(text: string): boolean {
  return wordsOf(text).every((word) => AGREEING.has(word) || AGREEING.has(word.replace(/(.)\1+/g, '$1')));
}
