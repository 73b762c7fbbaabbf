import { type ReactNode, useState } from 'react';
import { request } from '../api/client.js';
import { gql, type ResultOf } from '../api/graphql.js';
import { mutate, useAction } from '../api/queries.js';
import { useSubscription } from '../api/use-subscription.js';
import { SaveAsCheck } from '../checks/save-as-check.js';
import { formatRecent, t } from '../state/language.js';
import { isAdmin } from '../state/login.js';
import { navigate } from '../state/router.js';
import { Button } from '../ui/button.js';
import { Bubble, Composer, Thread } from '../ui/chat.js';
import { ErrorNotice, Loading, Notice } from '../ui/states.js';
import { problemText } from '../words/index.js';
import { CONVERSATION, type Conversation, customerName, networkName, staffName } from './conversation.js';
import { ENTRY_FILE, EntryFiles } from './entry-files.js';
import { HandoffBadge } from './handoff-badge.js';

const ENTRY = gql(
  `fragment Entry on TranscriptEntry {
 
  id from author text buttons attachments fileNames createdAt
  delivery { status problem { code params message } }
  quoted { text }
  edits { text }
  referral { title }
  files { ...EntryFile } location { name latitude longitude }
}`,
  [ENTRY_FILE],
);
type Entry = ResultOf<typeof ENTRY>;

const LOOKS: Record<string, 'waiting' | 'failed'> = { QUEUED: 'waiting', FAILED: 'failed' };

const PAGE = 100;
const FOLLOW = gql(
  `subscription Follow($id: ID!) {
  conversation(conversation: $id) {
    conversation { ...Conversation }
    entries { ...Entry }
    changed { ...Entry }
  }
}`,
  [CONVERSATION, ENTRY],
);
const EARLIER = gql(
  `query Earlier($id: ID!, $until: DateTime, $last: Int) {
  transcript(conversation: $id, until: $until, last: $last) { ...Entry }
}`,
  [ENTRY],
);
const TAKE_OVER = gql(`mutation TakeOver($id: ID!) { takeOver(conversation: $id) { id } }`);
const HAND_BACK = gql(`mutation HandBack($id: ID!) { handBack(conversation: $id) { id } }`);
const REPLY = gql(`mutation Reply($id: ID!, $text: String!) {
  sendReply(conversation: $id, text: $text) { id }
}`);

/** Joins two lists of entries without duplicates, which a reopened stream sends. */
function mergeEntries(older: Entry[], newer: Entry[]): Entry[] {
  return [...new Map([...older, ...newer].map((entry) => [entry.id, entry])).values()];
}

function attachmentName(kind: string): string {
  const names: Record<string, string> = {
    image: t('image', 'imagen'),
    voice: t('voice note', 'nota de voz'),
    video: t('video', 'vídeo'),
    document: t('document', 'documento'),
    location: t('location', 'ubicación'),
    contact: t('contact', 'contacto'),
    other: t('attachment', 'adjunto'),
  };
  return names[kind] ?? kind;
}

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
    SENT: '',
    DELIVERED: t('Delivered', 'Entregado'),
    READ: t('Read', 'Leído'),
    FAILED: t('Not delivered', 'No entregado'),
  }[delivery.status];
  return delivery.problem ? `${status}: ${problemText(delivery.problem)}` : status;
}

function placeText({ location }: Entry): string[] {
  if (!location) return [];
  return [
    `[${attachmentName('location')}: ${location.name ?? `${location.latitude}, ${location.longitude}`}]`,
  ];
}

export function ConversationView({ id, back }: { id: string; back: string }): ReactNode {
  const [conversation, setConversation] = useState<Conversation>();
  const [entries, setEntries] = useState<Entry[]>([]);
  const [complete, setComplete] = useState(false);
  const action = useAction();
  const sending = useAction();
  const error = useSubscription(FOLLOW, { id }, ({ conversation: update }) => {
    setConversation(update.conversation);
    setEntries((known) => mergeEntries(known, [...update.changed, ...update.entries]));
  });
  if (!conversation)
    return <div className="padded">{error ? <ErrorNotice error={error} /> : <Loading />}</div>;

  const { handoff, agent, session, externalType } = conversation;
  const showEarlier = async (): Promise<void> => {
    const { transcript } = await request(EARLIER, { id, until: entries[0]?.createdAt, last: PAGE });
    setEntries((known) => mergeEntries(transcript, known));
    setComplete(transcript.length < PAGE);
  };
  const speaker = ({ from, author }: Entry): string =>
    ({ AGENT: agent.name, CUSTOMER: '', OPERATOR: staffName(author ?? t('Team', 'Equipo')) })[from];
  return (
    <section className="chat" aria-label={customerName(conversation)}>
      <div className="heading">
        <span className="on-phone">
          <Button icon="left" label={t('Back', 'Volver')} onClick={() => navigate(back)} />
        </span>
        <div className="grow">
          <h2>
            {customerName(conversation)} <HandoffBadge conversation={conversation} />
          </h2>
          <small>
            {[networkName(externalType), agent.name, handoff?.problem && problemText(handoff.problem)]
              .filter(Boolean)
              .join(' · ')}
          </small>
        </div>
        <div className="row">
          {isAdmin() && session && <SaveAsCheck session={session.id} />}
          {!handoff?.operator && (
            <Button
              look="primary"
              busy={action.isPending}
              onClick={() => action.mutate(() => mutate(TAKE_OVER, { id }))}
            >
              {t('Take over', 'Atender yo')}
            </Button>
          )}
          {handoff && (
            <Button
              disabled={action.isPending}
              onClick={() => action.mutate(() => mutate(HAND_BACK, { id }))}
            >
              {t('Hand back to the agent', 'Devolver al agente')}
            </Button>
          )}
        </div>
      </div>
      {error && <Notice tone="warn">{t('Reconnecting…', 'Reconectando…')}</Notice>}
      <ErrorNotice error={action.error} />
      <Thread last={entries.at(-1)?.id}>
        {entries.length >= PAGE && !complete && (
          <Button onClick={() => action.mutate(showEarlier)}>
            {t('Show earlier messages', 'Ver mensajes anteriores')}
          </Button>
        )}
        {entries.map((entry) => (
          <Bubble
            key={entry.id}
            side={entry.from === 'CUSTOMER' ? 'start' : 'end'}
            markdown={entry.from !== 'CUSTOMER'}
            text={[
              ...entry.attachments.map((kind) => `[${attachmentName(kind)}]`),
              // A file that Turno has is named by its link.
              ...(entry.files.length > 0 ? [] : entry.fileNames),
              ...placeText(entry),
              entry.text,
            ]
              .join(' ')
              .trim()}
            buttons={entry.buttons}
            below={<EntryFiles files={entry.files} />}
            context={contextOf(entry)}
            look={entry.delivery ? LOOKS[entry.delivery.status] : undefined}
            note={[speaker(entry), formatRecent(entry.createdAt), deliveryText(entry)]
              .filter(Boolean)
              .join(' · ')}
          />
        ))}
      </Thread>
      <Composer
        label={
          handoff
            ? t('Write a reply', 'Escribe una respuesta')
            : t('Reply, and take over', 'Responde y atiende tú')
        }
        action={sending}
        onSend={(text) => mutate(REPLY, { id, text })}
      />
    </section>
  );
}
