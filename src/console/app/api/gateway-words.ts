import { t } from '../state/language.js';

/** What the gateway says, and the same for a manager in English and in Spanish. `$&` keeps its own words. */
type Wording = [said: RegExp, en: string, es: string];

const CHECKS: Wording[] = [
  [
    /expected "(.*)" in the reply, but it was "(.*)"$/s,
    '$&',
    'se esperaba «$1» en la respuesta, pero fue «$2»',
  ],
  [/expected "(.*)" in the reply, but there was none$/s, '$&', 'se esperaba «$1», pero no hubo respuesta'],
  [/expected the (\w+) path, but it took (\w+)/, '$&', 'debía responder «$1», pero respondió «$2»'],
  [
    /expected to end at "(.*)", but it ended at "(.*)"$/,
    '$&',
    'debía terminar en «$1», pero terminó en «$2»',
  ],
  [
    /expected to end at "(.*)", but it was not in the flow$/,
    '$&',
    'debía terminar en «$1», pero no estaba en el flujo',
  ],
  [
    /expected a call of (\S+), but it called no tool$/,
    '$&',
    'debía usar $1, pero no usó ninguna herramienta',
  ],
  [/expected a call of (\S+), but it called /, '$&', 'debía usar $1, pero usó '],
  [/the turn ended with /, '$&', 'la respuesta terminó con '],
  [
    /^This session does not start with a turn.*/,
    'This conversation does not start with an answer from the agent.',
    'Esta conversación no empieza con una respuesta del agente.',
  ],
];

const FLOWS: Wording[] = [
  [
    /^".*" is unreachable: .*/,
    'it is unreachable: connect another node to it',
    'no se llega a este nodo: conecta otro con él',
  ],
  [/^there is no node "(.*)"$/, '$&', 'no existe el nodo «$1»'],
  [
    /^the agent has no tool "(.*?)";.*/,
    'the agent may not use “$1”: allow it in Settings, and save the draft',
    'el agente no puede usar «$1»: permítelo en Ajustes y guarda el borrador',
  ],
  [/^\w+ needs a value$/, 'is required', 'falta'],
  [
    /^\w+ needs a number, or a date.*/,
    'must be a number, or a date such as 2027-03-20',
    'debe ser un número, o una fecha como 2027-03-20',
  ],
  [
    /^these always edges form a cycle that never waits for the customer/,
    'these nodes go round without waiting for the customer',
    'estos nodos dan vueltas sin esperar al cliente',
  ],
  [/^must be one word with no dot, such as .*/, '$&', 'debe ser una sola palabra sin puntos, como «nombre»'],
];

const TURNS: Wording[] = [
  [/^rules\[\d+\] matched\.$/, 'Handed over by a rule', 'Derivada por una regla'],
  [
    /^No model provider is set up\..*/,
    'There is no AI provider. Add one under AI providers.',
    'No hay proveedor de IA. Añade uno en Proveedores de IA.',
  ],
  [/The flow said nothing in this turn\.$/, '$&', 'El flujo no dijo nada.'],
  [/^the flow starts here$/, '$&', 'el flujo empieza aquí'],
  [/^the conversation was here$/, '$&', 'la conversación estaba aquí'],
  [/^the model chose /, 'the AI chose ', 'la IA eligió '],
  [/^always$/, 'no other way applied', 'no aplicaba otra salida'],
  [/^(\S+) matches [["].*/s, '$1 fits a pattern', '$1 sigue un patrón'],
];

const BOOKINGS: Wording[] = [
  [/^That time is already taken\..*/, '$&', 'Esa hora ya está ocupada. Elige otra.'],
  [
    /^This leaves upcoming bookings outside the hours \((\d+)\).*/,
    'This leaves bookings outside the hours ($1). Cancel them first, or tick the box to save anyway.',
    'Quedarían reservas fuera de horario ($1). Anúlalas antes, o marca la casilla para guardar igualmente.',
  ],
  [/^(.*) has upcoming bookings \((\d+)\)\..*/, '$&', '$1 tiene reservas pendientes ($2). Anúlalas antes.'],
  [
    /^(.*) has past or cancelled bookings \((\d+)\)\..*/,
    '$1 has past bookings ($2). Remove its hours, and it will take no more.',
    '$1 tiene reservas pasadas ($2). Quita su horario y no recibirá más.',
  ],
  [
    /^There already is a resource "(.*)"\..*/,
    'There already is a calendar “$1”.',
    'Ya existe la agenda «$1».',
  ],
  [/^must be a time of day from .*/, '$&', 'debe ser una hora entre 00:00 y 24:00, como 09:30'],
  [/^(\S+) must end after it starts;.*/, '$&', '$1 debe terminar después de empezar'],
  [/^(\S+) overlaps (\S+) on the same day$/, '$&', '$1 se solapa con $2 el mismo día'],
];

const CHANNELS: Wording[] = [
  [
    /^botToken is not shaped like a bot token.*/,
    "That is not a bot's token. Copy it whole from @BotFather, with no spaces.",
    'Eso no es el token de un bot. Cópialo entero de @BotFather, sin espacios.',
  ],
  [
    /^Telegram refused the bot token .*/,
    '$&',
    'Telegram rechazó el token. Pide el actual a @BotFather y vuelve a conectar el bot.',
  ],
  [
    /^Without businessAccountId, Turno cannot tell .*/,
    'Without the business account ID, Turno cannot tell whether messages will arrive. Connect again with it.',
    'Sin el ID de la cuenta de WhatsApp Business, Turno no puede saber si llegarán los mensajes. Vuelve a conectar con él.',
  ],
  [
    /^The number is not registered.*/,
    'The number is not registered with Meta, so it receives nothing. Connect again with its PIN, or six new digits.',
    'El número no está registrado en Meta y no recibe nada. Vuelve a conectar con su PIN, o con seis dígitos nuevos.',
  ],
  [
    /^WhatsApp answered 133005: .*/,
    "That is not the number's two-step PIN. You can set a new one in WhatsApp Manager.",
    'Ese no es el PIN de verificación en dos pasos del número. Puedes cambiarlo en el Administrador de WhatsApp.',
  ],
  [/^pin must be six digits\.$/, 'The PIN must be six digits.', 'El PIN debe tener seis dígitos.'],
  [
    /^This device was unlinked from the phone .*/,
    'This device was unlinked from the phone. Connect it again.',
    'Este dispositivo se desvinculó del teléfono. Vuelve a conectarlo.',
  ],
  [
    /^The connection to WhatsApp (was lost|failed) \(.*/,
    '$&',
    'Se perdió la conexión con WhatsApp. Turno está reconectando.',
  ],
];

const FORMS: Wording[] = [
  [
    /^The token is wrong, or the key was revoked\.$/,
    'It is mistyped, or the key was revoked.',
    'Está mal escrito, o la clave fue revocada.',
  ],
  [
    /^The agent is at version \d+, not \d+: .*/,
    'Someone else saved this agent meanwhile. Load their version first.',
    'Otra persona guardó este agente mientras tanto. Carga antes su versión.',
  ],
  [/^is required$/, '$&', 'falta'],
  [/^must not be blank$/, '$&', 'no puede quedar en blanco'],
  [/^must be a time zone such as /, '$&', 'debe ser una zona horaria como '],
  [/ is not an email address; write it like /, '$&', ' no es un correo; escríbelo como '],
  [/ is not a phone number; write its digits, like /, '$&', ' no es un teléfono; escribe sus cifras, como '],
  [/ is not one of: /, '$&', ' no es ninguna de estas opciones: '],
  [/ must be unique, and record \S+ has it$/, ' is already in another record', ' ya está en otro registro'],
];

const WORDINGS = [...CHECKS, ...FLOWS, ...TURNS, ...BOOKINGS, ...CHANNELS, ...FORMS];

/** The gateway writes in English, for programmers. What a manager often meets is reworded, and the rest is left. */
export function reworded(message: string): string {
  const wording = WORDINGS.find(([said]) => said.test(message));
  if (!wording) return message;
  const [said, en, es] = wording;
  return message.replace(said, t(en, es));
}
