import { type Problem, problem } from '../../src/sdk/problem.js';
/** What to do about a closed socket. Each problem is shown to the admin. */
export type Remedy =
  | { do: 'reconnect'; problem: Problem }
  /** WhatsApp asks for a new socket, as it does straight after pairing. */
  | { do: 'restart'; problem: Problem }
  | { do: 'update'; problem: Problem }
  /** Stop until the admin connects again, or the channel is opened anew. */
  | { do: 'stop'; problem: Problem }
  /** Stop until the admin connects again, also across restarts. */
  | { do: 'halt'; problem: Problem; unpair?: true };

/** How a socket closed. `code` is WhatsApp's status. */
export interface SocketEnd {
  code: number | undefined;
  paired: boolean;
  /** Whether the socket got as far as offering a QR code. */
  offeredPairing: boolean;
}

const AGAIN = 'call connectWhatsApp again';
const OFFICIAL = 'use the Cloud API (connectWhatsAppCloud)';

export function remedyFor({ code, paired, offeredPairing }: SocketEnd): Remedy {
  if (code === 405) {
    return {
      do: 'update',
      problem: problem(
        'whatsapp_outdated',
        `WhatsApp refuses this version of WhatsApp Web (405). Turno tries again every 10 minutes. If it lasts, update Turno, or ${AGAIN} with a current webVersion.`,
      ),
    };
  }
  if (!paired) return { do: 'halt', problem: whyNotPaired(code, offeredPairing) };

  switch (code) {
    case 401:
      return {
        do: 'halt',
        unpair: true,
        problem: problem(
          'device_unlinked',
          `This device was unlinked from the phone (401). To pair anew, ${AGAIN}.`,
        ),
      };
    case 411:
      return {
        do: 'halt',
        unpair: true,
        problem: problem(
          'phone_outdated',
          `The phone's WhatsApp does not support linked devices (411). Update it, and ${AGAIN} to pair anew.`,
        ),
      };
    case 402:
      return {
        do: 'halt',
        problem: problem(
          'number_banned',
          `WhatsApp has banned this number for a time (402). The phone shows how long. After that, ${AGAIN}, or ${OFFICIAL}.`,
        ),
      };
    case 403:
    case 406:
      return {
        do: 'halt',
        problem: problem(
          'number_banned',
          `WhatsApp has locked or banned this number (${code}). Ask for a review on the phone. Once it works there, ${AGAIN}, or ${OFFICIAL}.`,
        ),
      };
    case 440:
      return {
        do: 'stop',
        problem: problem(
          'session_in_use',
          `Another program is using this session (440), such as a Turno on a copy of this database. Stop it, and ${AGAIN}.`,
        ),
      };
    case 515:
      return {
        do: 'restart',
        problem: problem(
          'whatsapp_reconnecting',
          'WhatsApp keeps asking for a new connection (515). Turno is reconnecting.',
        ),
      };
    case 408:
    case 428:
      return {
        do: 'reconnect',
        problem: problem(
          'whatsapp_reconnecting',
          `The connection to WhatsApp was lost (${code}). Turno is reconnecting. If it lasts, check that this server can reach web.whatsapp.com.`,
        ),
      };
    case 503:
      return {
        do: 'reconnect',
        problem: problem('whatsapp_reconnecting', 'WhatsApp is unavailable (503). Turno is reconnecting.'),
      };
    default:
      // Baileys calls 500 a bad session, but gives it for any error that it does not know.
      return {
        do: 'reconnect',
        problem: problem(
          'whatsapp_reconnecting',
          `The connection to WhatsApp failed (${code ?? 'no code'}). Turno is reconnecting. If it lasts, disconnect the channel and pair anew.`,
        ),
      };
  }
}

function whyNotPaired(code: number | undefined, offeredPairing: boolean): Problem {
  const detail = code ?? 'no code';
  if (!offeredPairing) {
    return problem(
      'pairing_not_offered',
      `WhatsApp offered no pairing (${detail}). Check that this server can reach web.whatsapp.com, and ${AGAIN}.`,
    );
  }
  const what = code === 408 ? 'Pairing timed out' : `Pairing broke off (${detail})`;
  return problem(
    'pairing_failed',
    `${what}. Open Linked devices on the phone and ${AGAIN}: with phoneNumber for a code, without it for a QR code. WhatsApp refuses this way of pairing for some accounts; if the phone does, ${OFFICIAL}.`,
  );
}
