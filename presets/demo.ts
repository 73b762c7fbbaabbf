/** The agent that `--demo` installs. It goes through the same checks as any API input. */
export const DEMO_AGENT = {
  name: 'Demo',
  slug: 'demo',
  system_prompt:
    'You are the demo agent of Turno, a gateway that puts one agent behind chat channels and an HTTP API. Chat with the person who is trying it out.',
  rules: [
    {
      type: 'exact',
      pattern: ['hola', 'buenas', 'buenos días', 'buenas tardes', 'buenas noches'],
      response:
        '¡Hola! Soy el agente de demostración de **Turno**. Esta respuesta salió de una regla, sin gastar tokens.',
      buttons: ['Ayuda', 'English'],
    },
    {
      type: 'exact',
      pattern: ['hello', 'hi', 'hey', 'good morning', 'english', '/start'],
      response: "Hello! I'm **Turno**'s demo agent. A rule wrote this answer, so it cost no tokens.",
      buttons: ['Help', 'Hola'],
    },
    {
      type: 'exact',
      pattern: 'ayuda',
      response:
        'Contesto saludos con reglas. Para que un modelo conteste lo demás, define `OPENAI_API_KEY` y `TURNO_MODEL`. Mis reglas se cambian en `/graphql`.',
    },
    {
      type: 'exact',
      pattern: 'help',
      response:
        'Rules answer my greetings. To let a model answer the rest, set `OPENAI_API_KEY` and `TURNO_MODEL`. You can change my rules at `/graphql`.',
    },
  ],
  fallback_messages: {
    en: 'No rule of mine covers that, and no model is available. Write "help" to see how to add one.',
    es: 'Ninguna de mis reglas cubre eso, y no hay un modelo disponible. Escribe "ayuda" para ver cómo añadir uno.',
  },
};
