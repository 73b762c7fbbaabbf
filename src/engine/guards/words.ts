import type { PastTurn } from '../history.js';
import { languageOf } from '../short-words.js';
import { spokenLanguage } from '../texts.js';
import { languagesOf, type Turn } from '../turn-types.js';

const ENGLISH = {
  goAhead: 'Shall I go ahead?',
  again: 'I already did this once in this chat, so this would be a second one.',
  yes: 'Yes',
  no: 'No',
  slotTaken: 'Sorry, someone has just taken that time, so I could not do it. Would another time suit you?',
  tooLate: 'Sorry, it is too late to change that by chat. Please ask for a person.',
  notDone: 'Sorry, I could not do this:',
  booked: 'I have not done that yet. Tell me exactly what you would like, and I will try.',
  moved: 'I have not made that change. Tell me the day and time that you want, and I will try.',
  cancelled: 'I have not made any cancellation. Tell me what you want to cancel, and I will try.',
  standing: 'This is what I have for you:',
  price: "Sorry, I don't know that price. A person from our team can tell you.",
};

const SPANISH: typeof ENGLISH = {
  goAhead: '¿Lo hago?',
  again: 'Esto ya lo hice una vez en este chat, así que sería la segunda.',
  yes: 'Sí',
  no: 'No',
  slotTaken: 'Perdón, alguien acaba de ocupar ese horario, así que no pude hacerlo. ¿Te sirve otro?',
  tooLate: 'Perdón, ya es tarde para cambiar eso por chat. Pide hablar con una persona, por favor.',
  notDone: 'Perdón, no pude hacer esto:',
  booked: 'Todavía no hice eso. Dime exactamente qué quieres y lo intento.',
  moved: 'No hice ese cambio. Dime qué día y a qué hora quieres, y lo intento.',
  cancelled: 'No hice ninguna cancelación. Dime qué quieres cancelar y lo intento.',
  standing: 'Esto es lo que tengo a tu nombre:',
  price: 'Perdón, no sé ese precio. Una persona del equipo puede decírtelo.',
};

/** What the guards say to a customer. */
export function guardWords(turn: Turn): typeof ENGLISH {
  return spokenLanguage(languagesOf(turn)) === 'es' ? SPANISH : ENGLISH;
}

/** A model answers in the language that the customer writes in, so Turno's words in its place must too. */
export function followLanguage({ message }: Turn, history: PastTurn[]): void {
  const written = [message.text, ...history.flatMap(({ input }) => (input.startsWith('[') ? [] : input))];
  message.language = languageOf(written.slice(0, 4).join(' ')) ?? message.language;
}
