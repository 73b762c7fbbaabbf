import { type ReactNode, useEffect, useState, useSyncExternalStore } from 'react';
import { request } from '../api/client.js';
import { gql, type ResultOf } from '../api/graphql.js';
import { mutate, useAction, useQuery } from '../api/queries.js';
import { useSubscription } from '../api/use-subscription.js';
import { SaveAsCheck } from '../checks/save-as-check.js';
import { formatRecent, t } from '../state/language.js';
import { isAdmin } from '../state/login.js';
import { Button } from '../ui/button.js';
import { Thread } from '../ui/chat.js';
import { ConfirmButton, Dialog, DialogButton } from '../ui/dialog.js';
import { ErrorNotice, Loading, Notice } from '../ui/states.js';
import { ContactPanel } from './contact-panel.js';
import { CONVERSATION, customerName, staffName } from './conversation.js';
import { ConversationHead } from './conversation-head.js';
import { ENTRY, type Entry, EntryBubble } from './entry.js';
import { ReplyBox } from './reply-box.js';

const PAGE = 100;
const OPENED = gql(
  `query OpenConversation($id: ID!) {
  conversation(conversation: $id) { ...Conversation session { id } }
  notes(conversation: $id, first: 100) { nodes { id author text createdAt } }
}`,
  [CONVERSATION],
);
const FOLLOW = gql(
  `subscription Follow($id: ID!) {
  conversation(conversation: $id) { entries { ...Entry } changed { ...Entry } }
}`,
  [ENTRY],
);
const EARLIER = gql(
  `query Earlier($id: ID!, $until: DateTime, $last: Int) {
  transcript(conversation: $id, until: $until, last: $last) { ...Entry }
}`,
  [ENTRY],
);
const MARK_READ = gql(
  `mutation MarkRead($id: ID!, $through: Int) { markRead(conversation: $id, through: $through) { id } }`,
);
const DELETE_NOTE = gql(`mutation DeleteNote($id: ID!) { deleteNote(note: $id) }`);

/** Where the contact fits beside the chat. */
const WIDE = matchMedia('(min-width: 1280px)');

function watchWidth(listener: () => void): () => void {
  WIDE.addEventListener('change', listener);
  return () => WIDE.removeEventListener('change', listener);
}

/** Joins two lists of entries without duplicates, which a reopened stream sends. */
function mergeEntries(older: Entry[], newer: Entry[]): Entry[] {
  return [...new Map([...older, ...newer].map((entry) => [entry.id, entry])).values()];
}

/** Marks what is on screen as read, but not while the tab is hidden. A failure only leaves it unread. */
function useMarkRead(id: string, through: number | undefined): void {
  useEffect(() => {
    if (through === undefined) return;
    const mark = (): void => {
      if (!document.hidden) mutate(MARK_READ, { id, through }).catch(() => {});
    };
    mark();
    document.addEventListener('visibilitychange', mark);
    return () => document.removeEventListener('visibilitychange', mark);
  }, [id, through]);
}

function PrivateNote({ note }: { note: ResultOf<typeof OPENED>['notes']['nodes'][number] }): ReactNode {
  return (
    <div className="private-note row">
      <div className="grow">
        <p>{note.text}</p>
        <small>
          {[t('Private note', 'Nota privada'), staffName(note.author), formatRecent(note.createdAt)].join(
            ' · ',
          )}
        </small>
      </div>
      <ConfirmButton
        icon="trash"
        verb={t('Delete the note', 'Eliminar la nota')}
        question={t(
          `Delete “${note.text}” for the whole team?`,
          `¿Eliminar «${note.text}» para todo el equipo?`,
        )}
        onConfirm={() => mutate(DELETE_NOTE, { id: note.id })}
      />
    </div>
  );
}

export function ConversationView({ id, back }: { id: string; back: string }): ReactNode {
  const opened = useQuery(OPENED, { id }, { pollMs: 4000 });
  const [entries, setEntries] = useState<Entry[]>();
  const [complete, setComplete] = useState(false);
  const [sent, setSent] = useState(0);
  const wide = useSyncExternalStore(watchWidth, () => WIDE.matches);
  const earlier = useAction();
  const error = useSubscription(FOLLOW, { id }, ({ conversation: update }) => {
    setEntries((known = []) => mergeEntries(known, [...update.changed, ...update.entries]));
    if (entries) opened.refetch();
  });
  const conversation = opened.data?.conversation;
  useMarkRead(id, entries && !error && conversation?.unread ? conversation.received : undefined);
  if (!opened.data || !conversation || !entries) {
    const cause = opened.error ?? error;
    return <div className="padded">{cause ? <ErrorNotice error={cause} /> : <Loading />}</div>;
  }

  const hasEarlier = entries.length >= PAGE && !complete;
  const showEarlier = async (): Promise<void> => {
    const { transcript } = await request(EARLIER, { id, until: entries[0]?.createdAt, last: PAGE });
    setEntries((known = []) => mergeEntries(transcript, known));
    setComplete(transcript.length < PAGE);
  };
  const since = (hasEarlier && entries[0]?.createdAt) || '';
  const items = [...entries, ...opened.data.notes.nodes.filter(({ createdAt }) => createdAt >= since)].sort(
    (one, other) => Date.parse(one.createdAt) - Date.parse(other.createdAt),
  );
  const panel = <ContactPanel conversation={conversation} />;
  return (
    <div className="opened">
      <section className="chat" aria-label={customerName(conversation)}>
        <ConversationHead conversation={conversation} back={back}>
          {isAdmin() && conversation.session && <SaveAsCheck session={conversation.session.id} />}
          {!wide && (
            <DialogButton
              icon="person"
              label={t('Contact', 'Contacto')}
              dialog={<Dialog title={t('Contact', 'Contacto')}>{panel}</Dialog>}
            />
          )}
        </ConversationHead>
        {error && <Notice tone="warn">{t('Reconnecting…', 'Reconectando…')}</Notice>}
        <ErrorNotice error={earlier.error} />
        <Thread first={items[0]?.id} last={items.at(-1)?.id} sent={sent}>
          {hasEarlier && (
            <Button busy={earlier.isPending} onClick={() => earlier.mutate(showEarlier)}>
              {t('Show earlier messages', 'Ver mensajes anteriores')}
            </Button>
          )}
          {items.map((item) =>
            'from' in item ? (
              <EntryBubble key={item.id} entry={item} conversation={conversation} />
            ) : (
              <PrivateNote key={item.id} note={item} />
            ),
          )}
        </Thread>
        <ReplyBox conversation={conversation} onSent={() => setSent((count) => count + 1)} />
      </section>
      {wide && <aside aria-label={t('Contact', 'Contacto')}>{panel}</aside>}
    </div>
  );
}
