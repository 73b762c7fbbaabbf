import { type ReactNode, useState } from 'react';
import { gql } from '../api/graphql.js';
import { useQuery } from '../api/queries.js';
import type { Editor } from '../draft/use-editor.js';
import { staffName } from '../inbox/conversation.js';
import { formatTime, t } from '../state/language.js';
import { Dialog, DialogButton } from '../ui/dialog.js';
import { asOptions, SelectField } from '../ui/fields.js';
import { Badge, Loaded } from '../ui/states.js';
import { Table, withNote } from '../ui/table.js';
import { Changes } from './changes.js';
import { RestoreDialog } from './restore-dialog.js';

const VERSIONS = gql(`query Versions($agent: ID!) {
  agent(agent: $agent) { versions { version author createdAt published publishedAt publishedBy restoredFrom } }
}`);

function Comparison({
  agent,
  version,
  versions,
}: {
  agent: string;
  version: number;
  versions: number[];
}): ReactNode {
  const [from, setFrom] = useState(String(versions.find((other) => other < version) ?? version));
  return (
    <Dialog wide title={t(`Version ${version}`, `Versión ${version}`)}>
      <SelectField
        label={t('Compared with version', 'Comparada con la versión')}
        options={asOptions(versions.map(String))}
        value={from}
        onChange={setFrom}
      />
      <Changes agent={agent} from={Number(from)} to={version} />
    </Dialog>
  );
}

export function VersionsTab({ editor }: { editor: Editor }): ReactNode {
  const { agent } = editor;
  const query = useQuery(VERSIONS, { agent: agent.id });
  const versions = query.data?.agent?.versions.toSorted((a, b) => b.version - a.version) ?? [];
  const restoreButton = (version: number, verb: string, asDraft: boolean): ReactNode => (
    <DialogButton dialog={<RestoreDialog editor={editor} version={version} verb={verb} asDraft={asDraft} />}>
      {verb}
    </DialogButton>
  );
  return (
    <Loaded query={query}>
      {() => (
        <Table
          rows={versions.map((row) => ({ ...row, id: row.version }))}
          columns={[
            [
              t('Version', 'Versión'),
              ({ version, published, publishedAt, restoredFrom }) => (
                <>
                  <strong>{version}</strong>{' '}
                  {published ? (
                    <Badge tone="good">{t('Published', 'Publicada')}</Badge>
                  ) : version === agent.currentVersion ? (
                    <Badge tone="warn">{t('Draft', 'Borrador')}</Badge>
                  ) : publishedAt ? (
                    <Badge tone="info">{t('Was live', 'Estuvo publicada')}</Badge>
                  ) : (
                    <Badge>{t('Never published', 'Nunca publicada')}</Badge>
                  )}
                  {restoredFrom && (
                    <small>{t(`Restored from ${restoredFrom}`, `Restaurada de la ${restoredFrom}`)}</small>
                  )}
                </>
              ),
            ],
            [
              t('Saved', 'Guardada'),
              ({ createdAt, author }) => withNote(formatTime(createdAt), staffName(author)),
            ],
            [
              t('Published', 'Publicación'),
              ({ publishedAt, publishedBy }) =>
                publishedAt ? withNote(formatTime(publishedAt), publishedBy && staffName(publishedBy)) : '—',
            ],
            [
              '',
              ({ version, published, publishedAt }) => (
                <>
                  {publishedAt &&
                    !published &&
                    restoreButton(version, t('Roll back', 'Volver a publicar'), false)}
                  {version !== agent.currentVersion &&
                    restoreButton(
                      version,
                      published
                        ? t('Reset the draft', 'Restablecer el borrador')
                        : t('Copy to the draft', 'Copiar al borrador'),
                      true,
                    )}
                  <DialogButton
                    dialog={
                      <Comparison
                        agent={agent.id}
                        version={version}
                        versions={versions.map((row) => row.version)}
                      />
                    }
                  >
                    {t('See changes', 'Ver cambios')}
                  </DialogButton>
                </>
              ),
            ],
          ]}
        />
      )}
    </Loaded>
  );
}
