import { type ReactNode, useState } from 'react';
import { gql, type ResultOf } from '../api/graphql.js';
import { useQuery } from '../api/queries.js';
import { fold } from '../state/fold.js';
import { formatTime, t } from '../state/language.js';
import { Button } from '../ui/button.js';
import { Dialog } from '../ui/dialog.js';
import { TextField } from '../ui/fields.js';
import { mapByIndex } from '../ui/layout.js';
import { Loaded, Notice } from '../ui/states.js';
import { problemText, type ReportedProblem } from '../words/index.js';

export const DOCUMENT = gql(`query DocumentContent($id: ID!) {
  document(document: $id) {
    id title format content url refreshHours fetchedAt
    warnings { code params message }
    refreshProblem { code params message }
  }
}`);
export type OpenedDocument = NonNullable<ResultOf<typeof DOCUMENT>['document']>;

const LINES_AT_ONCE = 200;

export function refreshFailure(problem: ReportedProblem, fetchedAt: string | null): string {
  const when = fetchedAt ? formatTime(fetchedAt) : '';
  return `${t(`Not refreshed, so the text of ${when} is kept`, `No se actualizó, y se conserva el texto de ${when}`)}: ${problemText(problem)}`;
}

/** A heading, a paragraph, or a table's row with each value under its column's name. */
function ReadLine({ text }: { text: string }): ReactNode {
  const heading = /^#{1,6} (.+)/.exec(text)?.[1];
  if (heading) return <h3>{heading}</h3>;
  if (!text.includes(' | ')) return <p>{text}</p>;
  return (
    <p className="read-row">
      {mapByIndex(text.split(' | '), (cell) => {
        const [, label, value = cell] = /^(.*?): (.*)/.exec(cell) ?? [];
        return (
          <span>
            {label && <small>{label}</small>} {value}
          </span>
        );
      })}
    </p>
  );
}

function ReadText({ content }: { content: string }): ReactNode {
  const [wanted, setWanted] = useState('');
  const [count, setCount] = useState(LINES_AT_ONCE);
  const all = content.split('\n').filter((line) => line.trim());
  const lines = wanted ? all.filter((line) => fold(line).includes(fold(wanted.trim()))) : all;
  return (
    <>
      <TextField type="search" label={t('Find in it', 'Buscar en él')} value={wanted} onChange={setWanted} />
      <div className="read-text">
        {mapByIndex(lines.slice(0, count), (text) => (
          <ReadLine text={text} />
        ))}
        {lines.length === 0 && (
          <p className="muted">{t('No line has that.', 'Ninguna línea lo contiene.')}</p>
        )}
      </div>
      {lines.length > count && (
        <Button onClick={() => setCount(count + LINES_AT_ONCE)}>{t('Show more', 'Mostrar más')}</Button>
      )}
    </>
  );
}

/** Shows what Turno read from a document, and where it was unsure. */
export function ReadDocument({ id }: { id: string }): ReactNode {
  const query = useQuery(DOCUMENT, { id });
  return (
    <Dialog wide title={query.data?.document?.title ?? t('Document', 'Documento')}>
      <Loaded query={query}>
        {({ document }) =>
          document && (
            <>
              <p className="muted">
                {t(
                  'This is what your agents know of it. Check its prices against the original.',
                  'Esto es lo que tus agentes saben de él. Compara sus precios con el original.',
                )}
              </p>
              {document.refreshProblem && (
                <Notice tone="warn">{refreshFailure(document.refreshProblem, document.fetchedAt)}</Notice>
              )}
              {mapByIndex(document.warnings, (warning) => (
                <Notice tone="warn">{problemText(warning)}</Notice>
              ))}
              <ReadText content={document.content} />
            </>
          )
        }
      </Loaded>
    </Dialog>
  );
}
