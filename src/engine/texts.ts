const ENGLISH = {
  fallback: "Sorry, I didn't understand that. Could you say it another way?",
  unreadable: 'Sorry, I could not read that. Could you type your message?',
  gotFile: 'Thank you, your file has arrived. Please tell me in a message what you need.',
  timeout: 'Sorry, this is taking longer than it should. Please try again in a moment.',
  error: "Sorry, I couldn't answer just now. Please try again in a moment.",
  maxSteps: "Sorry, I couldn't finish that. Could you ask for one thing at a time?",
  throttled: "You're sending messages faster than I can read them. Please wait a minute and write again.",
  handoff: "I've asked a person from our team to help you. They will answer here.",
  awayUntil:
    'Our team is away just now. A person will answer here on {date}, from {time}. Meanwhile, I can go on helping you.',
  away: 'Our team is away just now. A person will answer here when they are back. Meanwhile, I can go on helping you.',
  expired: 'That option has expired. Please tell me what you need.',
  edited:
    'I saw your edit, but I had already gone on with the first text. If something should change, please tell me in a new message.',
  partlyDone: "Sorry, I couldn't finish. This part is done, so there is no need to ask for it again:",
};

/** Names one of Turno's built-in texts to customers. */
export type TextName = keyof typeof ENGLISH;

const SPANISH: Record<TextName, string> = {
  fallback: 'Perdón, no entendí el mensaje. ¿Puedes decirlo de otra forma?',
  unreadable: 'Perdón, no pude leer eso. ¿Puedes escribir tu mensaje?',
  gotFile: 'Gracias, tu archivo llegó. Dime en un mensaje qué necesitas, por favor.',
  timeout: 'Perdón, esto está tardando más de lo normal. Inténtalo de nuevo en un momento.',
  error: 'Perdón, no pude responder ahora. Inténtalo de nuevo en un momento.',
  maxSteps: 'Perdón, no pude terminar. ¿Puedes pedirme una cosa a la vez?',
  throttled:
    'Estás enviando mensajes más rápido de lo que puedo leerlos. Espera un minuto y escribe de nuevo.',
  handoff: 'Ya avisé a una persona de nuestro equipo. Te responderá por aquí.',
  awayUntil:
    'Nuestro equipo no está en este momento. Una persona te responderá por aquí el {date}, a partir de las {time}. Mientras tanto, puedo seguir ayudándote.',
  away: 'Nuestro equipo no está en este momento. Una persona te responderá por aquí cuando vuelva. Mientras tanto, puedo seguir ayudándote.',
  expired: 'Esa opción ya caducó. Dime qué necesitas, por favor.',
  edited:
    'Vi tu corrección, pero ya había seguido con el primer texto. Si hay que cambiar algo, dímelo en un mensaje nuevo.',
  partlyDone: 'Perdón, no pude terminar. Esto ya quedó hecho, así que no hace falta pedirlo otra vez:',
};

const BUILT_IN = new Map([
  ['en', ENGLISH],
  ['es', SPANISH],
]);

/** The language tags that decide which language a built-in text is in. */
export interface Languages {
  /** Null when the channel does not tell. */
  customer: string | null;
  agent: string;
}

const tidy = (tag: string): string => tag.toLowerCase().replaceAll('_', '-');
const baseOf = (tag: string): string => tidy(tag).split('-')[0] ?? '';

/** Whether Turno has built-in texts in this language. */
export function hasTexts(language: string | null): boolean {
  return BUILT_IN.has(baseOf(language ?? ''));
}

/** The language that built-in texts are in, for this customer. */
export function spokenLanguage({ customer, agent }: Languages): 'en' | 'es' {
  return [customer ?? '', agent].map(baseOf).find((base) => BUILT_IN.has(base)) === 'es' ? 'es' : 'en';
}

export function builtInText(name: TextName, languages: Languages): string {
  return (spokenLanguage(languages) === 'es' ? SPANISH : ENGLISH)[name];
}

/**
 * The text for a message that nothing answered. It is in the customer's language if the admin or Turno has one for
 * it. Otherwise it is the admin's, in the agent's language or else in any, and only then the built-in one.
 */
export function fallbackText(messages: Record<string, string>, languages: Languages): string {
  const entries = Object.entries(messages);
  const inLanguage = (wanted: string): string | undefined =>
    (entries.find(([tag]) => tidy(tag) === tidy(wanted)) ??
      entries.find(([tag]) => tidy(tag) === baseOf(wanted)) ??
      entries.find(([tag]) => baseOf(tag) === baseOf(wanted)))?.[1];

  const customer = languages.customer ?? '';
  return (
    inLanguage(customer) ??
    BUILT_IN.get(baseOf(customer))?.fallback ??
    inLanguage(languages.agent) ??
    entries[0]?.[1] ??
    builtInText('fallback', languages)
  );
}
