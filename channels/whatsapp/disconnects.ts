/** What to do about a closed socket. Each reason is shown to the admin. */
export type Remedy =
  | { do: 'reconnect'; reason: string }
  /** WhatsApp asks for a new socket, as it does straight after pairing. */
  | { do: 'restart'; reason: string }
  | { do: 'update'; reason: string }
  /** Stop until the admin connects again, or the channel is opened anew. */
  | { do: 'yield'; reason: string }
  /** Stop until the admin connects again, also across restarts. */
  | { do: 'halt'; reason: string; unpair?: true };

export interface Ending {
  code: number | undefined;
  paired: boolean;
  /** Whether the socket got as far as offering a QR code. */
  offeredPairing: boolean;
}

const AGAIN = 'call connectWhatsApp again';
const OFFICIAL = 'use the Cloud API (connectWhatsAppCloud)';

export function remedyFor({ code, paired, offeredPairing }: Ending): Remedy {
  if (code === 405) {
    return {
      do: 'update',
      reason: `WhatsApp refuses this version of WhatsApp Web (405). Turno tries again every 10 minutes. If it lasts, update Turno, or ${AGAIN} with a current webVersion.`,
    };
  }
  if (!paired) return { do: 'halt', reason: whyNotPaired(code, offeredPairing) };

  switch (code) {
    case 401:
      return {
        do: 'halt',
        unpair: true,
        reason: `This device was unlinked from the phone (401). To pair anew, ${AGAIN}.`,
      };
    case 411:
      return {
        do: 'halt',
        unpair: true,
        reason: `The phone's WhatsApp does not support linked devices (411). Update it, and ${AGAIN} to pair anew.`,
      };
    case 402:
      return {
        do: 'halt',
        reason: `WhatsApp has banned this number for a time (402). The phone shows how long. After that, ${AGAIN}, or ${OFFICIAL}.`,
      };
    case 403:
    case 406:
      return {
        do: 'halt',
        reason: `WhatsApp has locked or banned this number (${code}). Ask for a review on the phone. Once it works there, ${AGAIN}, or ${OFFICIAL}.`,
      };
    case 440:
      return {
        do: 'yield',
        reason: `Another program is using this session (440), such as a Turno on a copy of this database. Stop it, and ${AGAIN}.`,
      };
    case 515:
      return {
        do: 'restart',
        reason: 'WhatsApp keeps asking for a new connection (515). Turno is reconnecting.',
      };
    case 408:
    case 428:
      return {
        do: 'reconnect',
        reason: `The connection to WhatsApp was lost (${code}). Turno is reconnecting. If it lasts, check that this server can reach web.whatsapp.com.`,
      };
    case 503:
      return { do: 'reconnect', reason: 'WhatsApp is unavailable (503). Turno is reconnecting.' };
    default:
      // Baileys calls 500 a bad session, but gives it for any error that it does not know.
      return {
        do: 'reconnect',
        reason: `The connection to WhatsApp failed (${code ?? 'no code'}). Turno is reconnecting. If it lasts, disconnect the channel and pair anew.`,
      };
  }
}

function whyNotPaired(code: number | undefined, offeredPairing: boolean): string {
  const detail = code ?? 'no code';
  if (!offeredPairing) {
    return `WhatsApp offered no pairing (${detail}). Check that this server can reach web.whatsapp.com, and ${AGAIN}.`;
  }
  const what = code === 408 ? 'Pairing timed out' : `Pairing broke off (${detail})`;
  return `${what}. Open Linked devices on the phone and ${AGAIN}: with phoneNumber for a code, without it for a QR code. WhatsApp refuses this way of pairing for some accounts; if the phone does, ${OFFICIAL}.`;
}
