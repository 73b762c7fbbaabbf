import type { ReactNode } from 'react';
import { gql, type ResultOf } from '../api/graphql.js';
import { formatRecent, t } from '../state/language.js';
import { Bubble } from '../ui/chat.js';
import { problemText } from '../words/index.js';
import { attachmentName, type Conversation, staffName } from './conversation.js';
import { ENTRY_FILE, EntryFile } from './entry-files.js';
import { FailureButtons } from './undelivered.js';

export const ENTRY = gql(
  `fragment Entry on TranscriptEntry {
  id from author text buttons attachments fileNames createdAt
  contact { name sender }
  delivery { status dismissed problem { code params message } }
  quoted { text }
  edits { text }
  referral { title }
  files { ...EntryFile } location { name latitude longitude }
}`,
  [ENTRY_FILE],
);
export type Entry = ResultOf<typeof ENTRY>;

const LOOKS: Record<string, 'waiting' | 'failed'> = { QUEUED: 'waiting', FAILED: 'failed' };

/** What a customer's message refers to. */
function contextOf({ quoted, edits, referral }: Entry): string | undefined {
  const start = (text: string): string => text.replace(/^(.{120}).+/su, '$1…');
  const line = (label: string, text?: string | null): string => (text ? `${label}: ${start(text)}` : label);
  if (edits) return line(t('Edit of', 'Corrección de'), edits.text || '…');
  if (quoted) return line(t('In answer to', 'En respuesta a'), quoted.text || '…');
  return referral ? line(t('From an ad', 'Desde un anuncio'), referral.title) : undefined;
}

function deliveryText({ delivery }: Entry): string | undefined {
  if (!delivery) return undefined;
  const status = {
    QUEUED: t('Not sent yet', 'Aún sin enviar'),
    SENT: `✓ ${t('Sent', 'Enviado')}`,
    DELIVERED: `✓✓ ${t('Delivered', 'Entregado')}`,
    READ: `✓✓ ${t('Read', 'Leído')}`,
    FAILED: t('Not delivered', 'No entregado'),
  }[delivery.status];
  return delivery.problem ? `${status}: ${problemText(delivery.problem)}` : status;
}

function speakerOf({ from, author, contact }: Entry, { agent, isGroup }: Conversation): string | undefined {
  if (from === 'CUSTOMER') return isGroup ? (contact?.name ?? contact?.sender) : undefined;
  return from === 'AGENT' ? agent.name : staffName(author ?? t('Team', 'Equipo'));
}

/** One thing that was said, with who said it and how far it has come. */
export function EntryBubble({
  entry,
  conversation,
}: {
  entry: Entry;
  conversation: Conversation;
}): ReactNode {
  const { id, from, files, location, delivery } = entry;
  // A file that Turno has is shown by itself.
  const unkept = files.length > 0 ? [] : [...entry.attachments.map(attachmentName), ...entry.fileNames];
  const place = location
    ? [attachmentName('location'), location.name ?? `${location.latitude}, ${location.longitude}`]
    : [];
  return (
    <Bubble
      side={from === 'CUSTOMER' ? 'start' : 'end'}
      markdown={from !== 'CUSTOMER'}
      text={[...unkept, ...place, entry.text].join(' ').trim()}
      buttons={entry.buttons}
      below={files.map((file) => <EntryFile key={file.id} file={file} said={entry.text} />)}
      context={contextOf(entry)}
      look={delivery ? LOOKS[delivery.status] : undefined}
      note={[speakerOf(entry, conversation), formatRecent(entry.createdAt), deliveryText(entry)]
        .filter(Boolean)
        .join(' · ')}
      actions={delivery?.status === 'FAILED' && !delivery.dismissed && <FailureButtons id={id} />}
    />
  );
}
