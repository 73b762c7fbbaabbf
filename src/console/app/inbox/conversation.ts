import { gql, type ResultOf } from '../api/graphql.js';
import { t } from '../state/language.js';

export const CONVERSATION = gql(`fragment Conversation on Conversation {
  id externalType externalRef createdAt agent { name } handoff { operator problem { code params message } }
  session { id lastMessageAt contact { name sender } }
}`);
export type Conversation = ResultOf<typeof CONVERSATION>;

export function networkName(network: Conversation['externalType']): string {
  return { API: 'API', TELEGRAM: 'Telegram', WEB: 'Web', WHATSAPP: 'WhatsApp' }[network];
}

export function customerName({ session, externalType, externalRef }: Conversation): string {
  const unnamed =
    externalType === 'WEB' ? `${t('Visitor', 'Visitante')} ${externalRef.slice(-4)}` : externalRef;
  return session?.contact?.name ?? unnamed;
}

/** The name to show for a member of the team. The gateway calls the root token `root`. */
export function staffName(name: string): string {
  return name === 'root' ? t('Admin', 'Administración') : name;
}
