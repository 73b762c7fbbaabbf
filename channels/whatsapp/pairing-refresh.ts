import { randomBytes } from 'node:crypto';
import type { AuthenticationCreds, BinaryNode } from '@whiskeysockets/baileys';
import type { Socket } from './service.js';

const SECRET_FIELD = 3;

/**
 * Answers WhatsApp's request to replace the secret in the QR code, and then calls `onRefreshed`. Baileys has no
 * handler for it, and cannot acknowledge it before it knows the phone, so the scan would fail.
 */
export function handlePairingRefresh(
  socket: Socket,
  creds: AuthenticationCreds,
  onRefreshed: () => void,
): void {
  socket.ws.on('CB:notification,type:companion_reg_refresh', ({ attrs }: BinaryNode) => {
    // Once paired, or pairing by a typed code, the secret is agreed with the phone, and Baileys acknowledges.
    if (creds.me) return;
    const { id = '', from: to = '@s.whatsapp.net', type = '' } = attrs;
    // A send fails only on a closed socket, whose end is reported by itself.
    socket.sendNode({ tag: 'ack', attrs: { id, to, class: 'notification', type } }).catch(() => {});
    creds.advSecretKey = randomBytes(32).toString('base64');
    onRefreshed();
  });
}

/** The QR code with today's secret. Baileys keeps writing the one that it had when pairing began. */
export function withCurrentSecret(qr: string, { advSecretKey }: AuthenticationCreds): string {
  return qr.split(',').with(SECRET_FIELD, advSecretKey).join(',');
}
