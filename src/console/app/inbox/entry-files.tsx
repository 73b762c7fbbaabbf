import type { ReactNode } from 'react';
import { gql, type ResultOf } from '../api/graphql.js';
import { useQuery } from '../api/queries.js';
import { t } from '../state/language.js';
import { problemText } from '../words/index.js';

export const ENTRY_FILE = gql(`fragment EntryFile on File {
  id name mimeType url status transcript createdAt problem { code params message }
}`);
const FILE = gql(`query EntryFile($id: ID!) { file(file: $id) { ...EntryFile } }`, [ENTRY_FILE]);

/** A new file is still being fetched or transcribed, which its conversation's stream does not tell. */
const SETTLES_WITHIN_MS = 120_000;

/** One of a message's files: shown or playable where a browser can, and always a link. `said` is the message's own text. */
export function EntryFile({
  file: given,
  said,
}: {
  file: ResultOf<typeof ENTRY_FILE>;
  said: string;
}): ReactNode {
  const unsettled = given.status === 'PENDING' || (given.mimeType.startsWith('audio/') && !given.transcript);
  const isNew = Date.now() - Date.parse(given.createdAt) < SETTLES_WITHIN_MS;
  const latest = useQuery(FILE, unsettled ? { id: given.id } : null, { pollMs: isNew ? 3000 : undefined });
  const { name, mimeType, url, status, transcript, problem } = latest.data?.file ?? given;
  // The console may be open under another of the gateway's names, and its policy allows only its own.
  const path = url ? location.origin + url.slice(url.lastIndexOf('/files/')) : undefined;
  const shows = (types: RegExp): boolean => status === 'KEPT' && types.test(mimeType);
  return (
    <div className="attached">
      {/* biome-ignore lint/a11y/useMediaCaption: its words follow it, where they are known */}
      {shows(/^audio\//) && <audio controls preload="metadata" src={path} aria-label={name} />}
      {/* biome-ignore lint/a11y/useMediaCaption: a customer's video has none */}
      {shows(/^video\//) && <video controls preload="metadata" src={path} aria-label={name} />}
      {path ? (
        <a href={path} target="_blank" rel="noreferrer">
          {shows(/^image\/(jpeg|png|gif|webp)$/) && <img src={path} alt="" loading="lazy" />}
          {name}
        </a>
      ) : (
        name
      )}
      {transcript && !said.includes(transcript) && <small>“{transcript}”</small>}
      {status === 'PENDING' && <small>{t('Still arriving…', 'Aún está llegando…')}</small>}
      {problem && <small>{problemText(problem)}</small>}
    </div>
  );
}
