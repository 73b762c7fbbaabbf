import { type ReactNode, useState } from 'react';
import { request } from '../api/client.js';
import { gql } from '../api/graphql.js';
import { refetchAll, useQuery } from '../api/queries.js';
import type { Editor } from '../draft/use-editor.js';
import { staffName } from '../inbox/conversation.js';
import { formatTime, t } from '../state/language.js';
import { ConfirmButton, Dialog, DialogButton } from '../ui/dialog.js';
import { asOptions, SelectField } from '../ui/fields.js';
import { Badge, Loaded } from '../ui/states.js';
import { Table, withNote } from '../ui/table.js';
import { Changes } from './changes.js';

const VERSIONS = gql(`query Versions($agent: ID!) {
  agent(agent: $agent) { versions { version author createdAt published restoredFrom } }
}`);
const ROLLBACK = gql(`mutation Rollback($agent: ID!, $version: Int!) {
  rollbackAgent(agent: $agent, version: $version) { id }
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

export function VersionsTab({ editor: { agent, reload } }: { editor: Editor }): ReactNode {
  const query = useQuery(VERSIONS, { agent: agent.id });
  const versions = query.data?.agent?.versions.toSorted((a, b) => b.version - a.version) ?? [];
  const restore = async (version: number): Promise<void> => {
    await request(ROLLBACK, { agent: agent.id, version });
    await reload();
    refetchAll();
  };
  return (
    <Loaded query={query}>
      {() => (
        <Table
          rows={versions.map((row) => ({ ...row, id: row.version }))}
          columns={[
            [
              t('Version', 'Versión'),
              ({ version, published, restoredFrom }) => (
                <>
                  <strong>{version}</strong>{' '}
                  {published ? (
                    <Badge tone="good">{t('Published', 'Publicada')}</Badge>
                  ) : (
                    version === agent.currentVersion && <Badge tone="warn">{t('Draft', 'Borrador')}</Badge>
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
              '',
              ({ version, published }) => (
                <>
                  {!published && version !== agent.currentVersion && (
                    <ConfirmButton
                      verb={t('Roll back', 'Restaurar')}
                      question={t(
                        `Customers will get version ${version} at once, and no checks are run.`,
                        `Los clientes recibirán la versión ${version} de inmediato, sin comprobaciones.`,
                      )}
                      onConfirm={() => restore(version)}
                    />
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
