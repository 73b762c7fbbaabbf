import { type ReactNode, useState } from 'react';
import { gql } from '../api/graphql.js';
import { useQuery } from '../api/queries.js';
import type { Editor } from '../draft/use-editor.js';
import { staffName } from '../inbox/conversation.js';
import { formatTime, t } from '../state/language.js';
import { Dialog, DialogButton } from '../ui/dialog.js';
import { asOptions, SelectField } from '../ui/fields.js';
import { Badge, Loaded } from '../ui/states.js';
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
  const row = ({
    version,
    author,
    createdAt,
    published,
    publishedAt,
    publishedBy,
    restoredFrom,
  }: (typeof versions)[number]): ReactNode => (
    <div key={version} className="item">
      <div className="grow stack tight">
        <h3>
          {t('Version', 'Versión')} {version}{' '}
          {published ? (
            <Badge tone="good">{t('Published', 'Publicada')}</Badge>
          ) : publishedAt ? (
            <Badge tone="info">{t('Was live', 'Estuvo publicada')}</Badge>
          ) : version === agent.currentVersion ? (
            <Badge tone="warn">{t('Draft', 'Borrador')}</Badge>
          ) : (
            <Badge>{t('Never published', 'Nunca publicada')}</Badge>
          )}
        </h3>
        <small>
          {[
            `${t('Saved', 'Guardada')}: ${formatTime(createdAt)}, ${staffName(author)}`,
            publishedAt &&
              `${t('Published', 'Publicada')}: ${formatTime(publishedAt)}, ${staffName(publishedBy ?? author)}`,
            restoredFrom && t(`Restored from ${restoredFrom}`, `Restaurada de la ${restoredFrom}`),
          ]
            .filter(Boolean)
            .join(' · ')}
        </small>
        <div className="row">
          <DialogButton
            dialog={
              <Comparison
                agent={agent.id}
                version={version}
                versions={versions.map((other) => other.version)}
              />
            }
          >
            {t('See changes', 'Ver cambios')}
          </DialogButton>
          {version !== agent.currentVersion &&
            restoreButton(
              version,
              published
                ? t('Reset the draft', 'Restablecer el borrador')
                : t('Copy to the draft', 'Copiar al borrador'),
              true,
            )}
          {publishedAt && !published && restoreButton(version, t('Roll back', 'Volver a publicar'), false)}
        </div>
      </div>
    </div>
  );
  return <Loaded query={query}>{() => <div className="card stack tight">{versions.map(row)}</div>}</Loaded>;
}
