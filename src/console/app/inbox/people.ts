import { t } from '../state/language.js';

export interface Contact {
  name: string | null;
  sender: string;
}
export type Network = 'API' | 'TELEGRAM' | 'WEB' | 'WHATSAPP';

export interface Conversation {
  id: string;
  externalType: Network;
  externalRef: string;
  createdAt: string;
  agent: { name: string };
  handoff: { operator: string | null; reason: string | null } | null;
  session: { id: string; lastMessageAt: string; contact: Contact | null } | null;
}

export function networkName(network: Network): string {
  return { API: 'API', TELEGRAM: 'Telegram', WEB: 'Web', WHATSAPP: 'WhatsApp' }[network];
}

export function customerName({ session, externalType, externalRef }: Conversation): string {
  const unnamed =
    externalType === 'WEB' ? `${t('Visitor', 'Visitante')} ${externalRef.slice(-4)}` : externalRef;
  return session?.contact?.name ?? unnamed;
}

/** The gateway signs what the root token does as `root`. */
export function staffName(name: string): string {
  return name === 'root' ? t('Admin', 'Administración') : name;
}
