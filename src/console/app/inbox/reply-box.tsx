import { type ReactNode, useRef } from 'react';
import { requestFile } from '../api/client.js';
import { gql } from '../api/graphql.js';
import { mutate, useAction, useQuery } from '../api/queries.js';
import { fold } from '../state/fold.js';
import { t } from '../state/language.js';
import { Link } from '../state/router.js';
import { Button } from '../ui/button.js';
import { Composer } from '../ui/chat.js';
import { ErrorNotice } from '../ui/states.js';
import type { Conversation } from './conversation.js';
import { useDraft } from './drafts.js';
import { SAVED_REPLIES } from './settings.js';

const REPLY = gql(`mutation Reply($id: ID!, $text: String, $files: [ID!]) {
  sendReply(conversation: $id, text: $text, files: $files) { id }
}`);
const ADD_NOTE = gql(
  `mutation AddNote($id: ID!, $text: String!) { addNote(conversation: $id, text: $text) { id } }`,
);

/** Where staff write: a reply with files, or a private note. A text that starts with "/" looks for a saved reply. */
export function ReplyBox({
  conversation,
  onSent,
}: {
  conversation: Conversation;
  onSent(): void;
}): ReactNode {
  const { id, handoff, contact, isGroup } = conversation;
  const [draft, update] = useDraft(id);
  const { isNote, files } = draft;
  const field = isNote ? 'note' : 'reply';
  const [sending, uploading] = [useAction(), useAction()];
  const [picker, box] = [useRef<HTMLInputElement>(null), useRef<HTMLDivElement>(null)];

  const wanted = isNote ? undefined : /^\/([^\n]*)$/.exec(draft.reply)?.[1];
  const saved = useQuery(SAVED_REPLIES, {}).data?.savedReplies ?? [];
  const matches =
    wanted === undefined
      ? []
      : saved.filter(({ name, text }) => fold(`${name} ${text}`).includes(fold(wanted)));
  const write = (reply: string): void => {
    update(() => ({ reply }));
    box.current?.querySelector('textarea')?.focus();
  };
  const filled = (text: string): string => {
    const name = isGroup ? null : contact?.name;
    return name ? text.replaceAll('{{name}}', () => name) : text.replace(/ ?\{\{name\}\}/g, '');
  };
  const insert = (text: string): void =>
    write(wanted === undefined && draft.reply ? `${draft.reply.trimEnd()} ${filled(text)}` : filled(text));

  const attach = (picked: File[]): void =>
    uploading.mutate(async () => {
      for (const file of picked) {
        const query = new URLSearchParams({
          name: file.name,
          ...(contact && !isGroup && { contact: contact.id }),
        });
        const stored: { id: string } = await (await requestFile(`/files?${query}`, file)).json();
        update((now) => ({ files: [...now.files, { id: stored.id, name: file.name }] }));
      }
    });
  const send = async (text: string): Promise<void> => {
    if (matches[0]) return insert(matches[0].text);
    const ids = isNote ? [] : files.map((file) => file.id);
    await (isNote ? mutate(ADD_NOTE, { id, text }) : mutate(REPLY, { id, text, files: ids }));
    update((now) => ({
      [field]: now[field].startsWith(text) ? now[field].slice(text.length) : now[field],
      files: now.files.filter((file) => !ids.includes(file.id)),
    }));
    onSent();
  };
  const replyLabel = handoff
    ? t('Write a reply', 'Escribe una respuesta')
    : t('Reply, and take over', 'Responde y atiende tú');

  return (
    <div ref={box} className={isNote ? 'reply-box noting' : 'reply-box'}>
      <Composer
        label={isNote ? t('Write a note for the team', 'Escribe una nota para el equipo') : replyLabel}
        verb={isNote ? t('Add the note', 'Añadir la nota') : undefined}
        action={sending}
        draft={{ value: draft[field], onChange: (text) => update(() => ({ [field]: text })) }}
        ready={isNote ? undefined : !uploading.isPending && (draft.reply.trim() !== '' || files.length > 0)}
        onFiles={isNote ? undefined : attach}
        onSend={send}
      >
        {matches.length > 0 && (
          <div className="saved-replies">
            {matches.map((reply) => (
              <button key={reply.id} type="button" onClick={() => insert(reply.text)}>
                <strong>{reply.name}</strong> <small className="clip">{reply.text}</small>
              </button>
            ))}
          </div>
        )}
        <div className="row tools">
          <button
            type="button"
            className="chip"
            aria-pressed={!isNote}
            onClick={() => update(() => ({ isNote: false }))}
          >
            {t('Reply', 'Respuesta')}
          </button>
          <button
            type="button"
            className="chip"
            aria-pressed={isNote}
            onClick={() => update(() => ({ isNote: true }))}
          >
            {t('Note', 'Nota')}
          </button>
          <span className="grow" />
          {isNote && <small>{t('The customer does not see it.', 'El cliente no la ve.')}</small>}
          {!isNote && saved.length === 0 && (
            <Link to="/inbox/settings">{t('Saved replies', 'Guardadas')}</Link>
          )}
          {!isNote && saved.length > 0 && (
            <select
              aria-label={t('Saved replies', 'Respuestas guardadas')}
              value=""
              onChange={({ target }) => insert(saved.find((reply) => reply.id === target.value)?.text ?? '')}
            >
              <option value="">{t('Saved replies', 'Guardadas')}</option>
              {saved.map((reply) => (
                <option key={reply.id} value={reply.id}>
                  {reply.name}
                </option>
              ))}
            </select>
          )}
          {!isNote && (
            <Button
              icon="clip"
              label={t('Attach a file', 'Adjuntar un archivo')}
              busy={uploading.isPending}
              onClick={() => picker.current?.click()}
            />
          )}
          <input
            ref={picker}
            type="file"
            multiple
            hidden
            onChange={({ target }) => {
              attach([...(target.files ?? [])]);
              target.value = '';
            }}
          />
        </div>
        <ErrorNotice error={uploading.error} />
        {!isNote &&
          files.map((file) => (
            <div key={file.id} className="row">
              <span className="clip grow">{file.name}</span>
              <Button
                icon="close"
                label={`${t('Remove', 'Quitar')} ${file.name}`}
                onClick={() =>
                  update((now) => ({ files: now.files.filter((other) => other.id !== file.id) }))
                }
              />
            </div>
          ))}
      </Composer>
    </div>
  );
}
