import type { UserFacingSocketConfig, WASocket, WAVersion } from '@whiskeysockets/baileys';
import { loadBaileys } from './library.js';

const VERSION_TIMEOUT_MS = 10_000;

export type Socket = Pick<
  WASocket,
  | 'ev'
  | 'ws'
  | 'sendNode'
  | 'end'
  | 'logout'
  | 'requestPairingCode'
  | 'onWhatsApp'
  | 'sendMessage'
  | 'sendPresenceUpdate'
  | 'signalRepository'
>;

/** Every way in which this channel reaches WhatsApp. */
export interface Service {
  openSocket(config: UserFacingSocketConfig): Promise<Socket>;
  /** The version that WhatsApp Web has today, if it can be found out. */
  currentVersion(signal: AbortSignal): Promise<WAVersion | undefined>;
  fetchMedia(url: URL, signal: AbortSignal): Promise<Response>;
}

export const whatsappWeb: Service = {
  openSocket: async (config) => (await loadBaileys()).makeWASocket(config),
  async currentVersion(signal) {
    const { fetchLatestWaWebVersion } = await loadBaileys();
    const { version, isLatest } = await fetchLatestWaWebVersion({
      signal: AbortSignal.any([signal, AbortSignal.timeout(VERSION_TIMEOUT_MS)]),
    });
    return isLatest ? version : undefined;
  },
  fetchMedia: (url, signal) =>
    fetch(url, { signal, redirect: 'error', headers: { origin: 'https://web.whatsapp.com' } }),
};
