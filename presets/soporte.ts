import { BURST_WINDOW_MS, stageOrAnswer } from './parts/common-nodes.js';
import { ALERT_NODE, emergencyNodes } from './parts/emergency.js';
import { just } from './parts/phrases.js';
import {
  bareQuestion,
  complaint,
  goodbye,
  greeting,
  help,
  PERSON_BUTTON,
  person,
  privacy,
  QUESTION_BUTTON,
  thanks,
} from './parts/rules.js';
import type { Template } from './shape.js';

const MENU = [QUESTION_BUTTON, { es: 'Tengo un problema', en: 'I have a problem' }, PERSON_BUTTON];

export const soporte: Template = {
  description: 'Support: answers from your documents, and hands complaints and hard cases to a person.',
  agent: {
    system_prompt: {
      es: `Atiendes el soporte al cliente. Habla de tú, con calma y sin tecnicismos.
- Las respuestas están en los documentos del negocio. Si no aparece allí, di que no tienes ese dato.
- No prometas reembolsos, excepciones ni plazos: eso lo decide una persona.
- Nunca pidas contraseñas, códigos de verificación ni datos de tarjetas.
- Si dices que alguien del equipo responderá, usa handoff_to_human en ese mismo turno.`,
      en: `You handle customer support. Be calm, and avoid jargon.
- The answers are in the business's documents. If one is not there, say that you do not have it.
- Do not promise refunds, exceptions or deadlines: a person decides those.
- Never ask for passwords, verification codes or card details.
- If you say that someone from the team will answer, use handoff_to_human in that same turn.`,
    },
    knowledge_enabled: true,
    handoff_enabled: true,
    confirm_writes: true,
    check_claims: true,
    burst_window_ms: BURST_WINDOW_MS,
    rules: [
      greeting(
        {
          es: '¡Hola! Soy el asistente de soporte. Cuéntame en qué puedo ayudarte.',
          en: "Hello! I'm the support assistant. Tell me what I can help with.",
        },
        MENU,
      ),
      person,
      complaint,
      privacy,
      help(
        {
          es: 'Escríbeme tu pregunta y busco la respuesta. Si lo prefieres, puedes hablar con alguien del equipo.',
          en: "Type your question and I'll look for the answer. If you prefer, you can talk to a person from our team.",
        },
        MENU,
      ),
      bareQuestion,
      {
        type: 'regex',
        pattern: just({
          es: 'tengo un (problema|inconveniente)',
          en: "(i have|i'?m having) (a problem|an issue)",
        }),
        response: {
          es: 'Vamos a verlo. Cuéntame qué intentabas hacer y qué pasó. Si aparece un mensaje de error, cópialo aquí.',
          en: "Let's look into it. Tell me what you were trying to do and what happened. If there is an error message, copy it here.",
        },
      },
      thanks,
      goodbye,
    ],
    flow: {
      entry_node_id: 'start',
      nodes: [
        ...stageOrAnswer(
          {
            instructions: {
              es: 'Busca en los documentos antes de responder. Si falta un detalle, haz una sola pregunta. Si no hay respuesta, o dos intentos no lo resolvieron, ofrece pasar el caso a una persona y, si acepta, pásalo con un resumen.',
              en: 'Search the documents before you answer. If a detail is missing, ask one question. If there is no answer, or two tries have not solved it, offer to pass the case to a person and, if they agree, pass it on with a summary.',
            },
            tools: [],
          },
          MENU,
        ),
        ALERT_NODE,
      ],
      global_nodes: emergencyNodes(),
    },
  },
};
