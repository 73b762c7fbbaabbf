import { gql, type ResultOf } from '../api/graphql.js';
import { t } from '../state/language.js';

export const CHAT_NAME = gql(`fragment ChatName on Conversation {
  id externalType externalRef isGroup title contact { id name phone }
}`);
export const CONVERSATION = gql(
  `fragment Conversation on Conversation {
  ...ChatName activeAt waitingSince received unread closed undelivered
  agent { id name } assignee { id name isMe } handoff { operator problem { code params message } }
}`,
  [CHAT_NAME],
);
export type Conversation = ResultOf<typeof CONVERSATION>;

export const TAKE_OVER = gql(`mutation TakeOver($id: ID!) { takeOver(conversation: $id) { id } }`);

export function customerName(chat: ResultOf<typeof CHAT_NAME>): string {
  const { contact, externalType, externalRef, isGroup, title } = chat;
  if (isGroup) return title ?? `${t('Group', 'Grupo')} ${externalRef}`;
  const unnamed =
    externalType === 'WEB' ? `${t('Visitor', 'Visitante')} ${externalRef.slice(-4)}` : externalRef;
  return contact?.name ?? contact?.phone ?? unnamed;
}

/** The name to show for a member of the team. The gateway calls the root token `root`, and a linked phone `owner`. */
export function staffName(name: string): string {
  if (name === 'owner') return t('The phone', 'El teléfono');
  return name === 'root' ? t('Admin', 'Administración') : name;
}

export function attachmentName(kind: string): string {
  const names: Record<string, string> = {
    image: t('image', 'imagen'),
    voice: t('voice note', 'nota de voz'),
    video: t('video', 'vídeo'),
    document: t('document', 'documento'),
    location: t('location', 'ubicación'),
    contact: t('contact', 'contacto'),
    other: t('attachment', 'adjunto'),
  };
  return `[${names[kind] ?? kind}]`;
}
