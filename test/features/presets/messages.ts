// Model-written and model-labelled messages, as customers might type them.

export const GREETINGS = {
  es: ['hola', '¡Holaaa! 👋', 'Hola, buenas tardes', 'buenos días, ¿cómo están?', '/start', '/start promo_1'],
  en: ['hi', 'Hello there!', 'hey, good morning', 'Hi, how are you?', '/start'],
};

export const THANKS = {
  es: ['gracias', 'Muchas gracias por la ayuda 🙏', 'gracias, hasta luego'],
  en: ['thanks!', 'Thank you so much for your help', 'thanks, bye'],
};

export const FOR_A_PERSON = {
  es: [
    'Hablar con alguien',
    'hola, quiero hablar con una persona',
    'buenas necesito hablar con un asesor por favor',
    '¿me pasas con alguien?',
    'esto no sirve, pásame con un humano',
    'agente',
    'Quiero poner una queja',
    'por favor borren mis datos',
  ],
  en: [
    'Talk to a person',
    'hi, can I speak to a human?',
    "this isn't working, I want to talk to someone",
    "I'd like to speak with the manager",
    'agent please',
    'I want to make a complaint',
    'please delete my data',
  ],
};

/** No rule of any template or preset may answer these. */
export const REQUESTS = {
  es: [
    'hola, quiero cancelar mi cita',
    'hola quiero una cita',
    'Buenas, ¿tienen turno para mañana?',
    'buenos días, ¿cuánto cuesta una limpieza?',
    'gracias, ¿y a qué hora abren?',
    'gracias pero necesito cambiar el pedido',
    'sí, gracias',
    'ok gracias',
    'no, gracias',
    'hola, tengo un problema con el pago',
    'tengo una pregunta sobre los envíos',
    'ayuda, no puedo entrar a mi cuenta',
    'no quiero hablar con una persona, solo saber el precio',
    'la cita es para otra persona',
    'una persona',
    'mi agente de seguros me pidió el informe',
    'no tengo ninguna queja, solo una duda del horario',
    'no es una emergencia, pero me duele la muela',
    'urgencias atienden los domingos?',
    '¿qué pasa si llego tarde?',
    'quiero actualizar mis datos',
    'no borren mis datos',
    '¿aceptan tarjeta?',
    'mi pedido es el 1234 5678 9012 3456',
    '¿la factura incluye impuestos?',
    '¿dónde están?',
    'precio',
    'Holanda, ¿hacen envíos allí?',
    'hola 2',
    'nos vemos el jueves a las 10',
  ],
  en: [
    'hi, I need to change my order',
    'hello, I want to cancel my appointment',
    'hey do you have anything tomorrow?',
    'good morning, how much is a cleaning?',
    'thanks, and what time do you open?',
    'thank you but the part is wrong',
    'yes, thanks',
    'ok thanks',
    'hi, I have a problem with my payment',
    'I have a question about shipping',
    "help, I can't log in",
    "I don't want to talk to a person, just tell me the price",
    "it's for another person",
    'one person',
    'my insurance agent asked for the report',
    "it's not an emergency, but my tooth hurts",
    'emergency contact is my sister',
    "what happens if I'm running late?",
    "don't delete my data",
    'do you take card?',
    'does the invoice include tax?',
    'high chairs?',
    'see you on Thursday at 10',
  ],
};

/** The text that the clinic, with no model and no bookings, answers a first message with. */
export const CLINIC_REQUESTS = {
  es: {
    ask_time: [
      'quiero una cita',
      'hola, quisiera agendar',
      '¿Tienen turno para mañana?',
      'cita',
      'quiero agendar mi cita',
      'quisiera saber si hay citas',
    ],
    no_bookings: [
      'hola, quiero cancelar mi cita',
      'necesito cambiar mi cita',
      '¿cuándo es mi cita?',
      'a qué hora tengo el turno',
      'no voy a poder ir',
      'mis citas',
    ],
    no_answer: ['¿cuál es la política de cancelación?', '¿cuánto cuesta una cita?', '¿dónde están?'],
  },
  en: {
    ask_time: ['I need an appointment', 'hi, can I book for Monday?', "I'd like to make an appointment"],
    no_bookings: [
      'hello, I want to cancel my appointment',
      'I need to reschedule',
      'when is my next appointment?',
      "I can't make it",
      'do I have an appointment?',
    ],
    no_answer: ['what is your cancellation policy?', 'where are you?'],
  },
};
