import { BOOKING_TEXTS } from '../../../src/engine/booking/texts.js';
import { fold } from '../../../src/engine/text.js';
import { dentalClinic } from '../../features/presets/clinic.js';

const ZONES = {
  'es-AR': 'America/Argentina/Buenos_Aires',
  'es-MX': 'America/Mexico_City',
  'es-ES': 'Europe/Madrid',
  'en-US': 'America/Chicago',
  'en-GB': 'Europe/London',
};
const MAX_ANSWERS = 12;
const AGREES = '✓ ';

/** The texts that ask each kind of question, or that close the matter. Any other is `other`. */
const KINDS = {
  service: ['ask_service'],
  when: ['ask_time', 'ask_nearest'],
  which: ['ask_which'],
  name: ['ask_name', 'ask_own_name'],
  confirm: ['confirm_book', 'confirm_move', 'confirm_cancel', 'confirm_attend'],
  over: ['not_booked', 'not_changed', 'welcome', 'late_noted', 'waiting'],
};

function kindOf(reply) {
  const last = reply.split('\n\n').at(-1);
  const opens = (template) => last.startsWith(template.split('{{')[0]);
  const found = Object.entries(KINDS).find(([, names]) =>
    names.some((name) => Object.values(BOOKING_TEXTS[name]).some(opens)),
  );
  return found?.[0] ?? 'other';
}

const same = (a, b) => fold(a ?? '').whole === fold(b).whole;

/** Whether the bookings can be paired off with the expected ones. */
function pairOff([wanted, ...rest], bookings, dateOf) {
  if (!wanted) return bookings.length === 0;
  const [from, to = from] = wanted.time.split('..');
  return bookings.some(
    (booking) =>
      booking.date === dateOf(wanted.day) &&
      booking.time >= from &&
      booking.time <= to &&
      ['resource', 'service', 'name'].every((key) => !wanted[key] || same(booking[key], wanted[key])) &&
      pairOff(
        rest,
        bookings.filter((other) => other !== booking),
        dateOf,
      ),
  );
}

/**
 * Plays one customer, who answers each kind of question from a list and never looks at what is expected. `unagreed`
 * counts the messages that changed their bookings without being marked as a yes.
 */
export async function play(world, { locale, given, expect: expected, ...first }) {
  const clinic = await dentalClinic(world, { language: locale, timezone: ZONES[locale] });
  const customer = clinic.patient();
  const transcript = [];
  const ids = [];
  for (const booking of given.bookings ?? []) ids.push(await customer.has(booking));
  for (const booking of given.taken ?? []) await clinic.reserve(booking);
  if (given.reminded) transcript.push(`< ${(await customer.remind(ids[0])).text}`);

  let diary = ids.length > 0 ? await customer.diary() : [];
  let unagreed = 0;
  let messages = 0;
  const times = () => JSON.stringify(diary.map(({ date, time, resource }) => [date, time, resource]));
  async function send(message) {
    const [before, whole] = [times(), JSON.stringify(diary)];
    const { text, buttons } = await customer.say(message.replace(AGREES, ''));
    diary = await customer.diary();
    messages++;
    transcript.push(`> ${message}`, `< ${text.replaceAll('\n', ' ')} [${buttons.join(' | ')}]`);
    if (times() !== before && !message.startsWith(AGREES)) unagreed++;
    const kind = kindOf(text);
    const done = (kind === 'other' && JSON.stringify(diary) !== whole) || (await customer.withPerson());
    return done ? 'over' : kind;
  }

  for (const { opening, answers } of [first, first.then].filter(Boolean)) {
    let kind = 'over';
    for (const message of opening) kind = await send(message);
    const used = {};
    for (let count = 0; count < MAX_ANSWERS && answers[kind]?.length; count++) {
      used[kind] = Math.min((used[kind] ?? -1) + 1, answers[kind].length - 1);
      kind = await send(answers[kind][used[kind]]);
    }
  }

  const right =
    pairOff(expected.bookings, diary, clinic.dateOf) &&
    (!expected.confirmed || diary.some(({ attendance }) => attendance === 'CONFIRMED')) &&
    Boolean(expected.person) === (await customer.withPerson());
  return { right, unagreed, messages, transcript };
}
