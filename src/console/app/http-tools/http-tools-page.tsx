import type { ReactNode } from 'react';
import { gql } from '../api/graphql.js';
import { mutate, useAction, usePagedQuery, useQuery } from '../api/queries.js';
import { LogDialog } from '../integrations/log-dialog.js';
import { t } from '../state/language.js';
import { Button } from '../ui/button.js';
import { CannotDeleteButton, DeleteButton, DialogButton, EditButton } from '../ui/dialog.js';
import { Card, Page } from '../ui/layout.js';
import { Badge, Empty, ErrorNotice, Loaded, Notice } from '../ui/states.js';
import { HTTP_TOOLS, type HttpTool, UPDATE, usersOf } from './http-tool.js';
import { ToolDialog } from './tool-dialog.js';
import { TryDialog } from './try-dialog.js';

const DELETE = gql(`mutation DeleteHttpTool($id: ID!) { deleteHttpTool(tool: $id) { id } }`);
const LOG = gql(`query HttpToolLog($id: ID!, $after: String) {
  page: httpToolLogs(tool: $id, after: $after) { nodes { id level tool message createdAt } totalCount pageInfo { hasNextPage endCursor } }
}`);

function ToolLog({ tool: { id, slug } }: { tool: HttpTool }): ReactNode {
  return <LogDialog title={slug} pages={usePagedQuery(LOG, { id })} />;
}

function DeleteTool({ tool }: { tool: HttpTool }): ReactNode {
  const users = usersOf(tool);
  if (!users) {
    const question = t(
      `Delete “${tool.slug}”, with its headers and its log?`,
      `¿Eliminar «${tool.slug}», con sus cabeceras y su historial?`,
    );
    return <DeleteButton question={question} onConfirm={() => mutate(DELETE, { id: tool.id })} />;
  }
  const text = t(
    `It cannot be deleted while these use it: ${users}. Take it out of them first, and publish the agents.`,
    `No se puede eliminar mientras la usen: ${users}. Quítala antes de ahí, y publica los agentes.`,
  );
  return <CannotDeleteButton reason={text} />;
}

function ToolCard({ tool }: { tool: HttpTool }): ReactNode {
  const { id, slug, description, method, url, enabled, statusReason, missingHeaders } = tool;
  const action = useAction();
  const users = usersOf(tool);
  return (
    <Card
      title={slug}
      about={description}
      actions={
        <Badge tone={enabled ? 'good' : 'warn'}>{enabled ? t('On', 'Activa') : t('Off', 'Inactiva')}</Badge>
      }
    >
      <pre>
        {method} {url}
      </pre>
      <small>
        {users
          ? `${t('Used by', 'La usan')}: ${users}`
          : t(
              "Nothing uses it yet. Tick it in an agent's Settings.",
              'Nadie la usa aún. Márcala en los Ajustes de un agente.',
            )}
      </small>
      {missingHeaders.length > 0 && (
        <Notice tone="warn">
          {t('Edit it to fill in these headers', 'Edítala para completar estas cabeceras')}:{' '}
          {missingHeaders.join(', ')}
        </Notice>
      )}
      {statusReason && (
        <Notice tone="warn">
          {t(
            'It failed ten times in a row, so Turno turned it off. Try it, and turn it on again once it works.',
            'Falló diez veces seguidas y Turno la desactivó. Pruébala, y vuelve a activarla cuando funcione.',
          )}
        </Notice>
      )}
      <ErrorNotice error={action.error} />
      <div className="row last">
        <DialogButton dialog={<TryDialog tool={tool} />}>{t('Try', 'Probar')}</DialogButton>
        <DialogButton dialog={<ToolLog tool={tool} />}>{t('Log', 'Historial')}</DialogButton>
        <Button
          busy={action.isPending}
          onClick={() => action.mutate(() => mutate(UPDATE, { id, input: { enabled: !enabled } }))}
        >
          {enabled ? t('Turn off', 'Desactivar') : t('Turn on', 'Activar')}
        </Button>
        <EditButton dialog={<ToolDialog tool={tool} />} />
        <DeleteTool tool={tool} />
      </div>
    </Card>
  );
}

export function HttpToolsPage(): ReactNode {
  return (
    <Page
      title={t('HTTP tools', 'Herramientas HTTP')}
      about={t(
        'Let an agent ask your own systems, such as how an order is going.',
        'Deja que un agente consulte tus sistemas, por ejemplo cómo va un pedido.',
      )}
      actions={
        <DialogButton look="primary" icon="plus" dialog={<ToolDialog />}>
          {t('New tool', 'Nueva herramienta')}
        </DialogButton>
      }
    >
      <Loaded query={useQuery(HTTP_TOOLS, {})}>
        {({ httpTools }) =>
          httpTools.length > 0 ? (
            httpTools.map((tool) => <ToolCard key={tool.id} tool={tool} />)
          ) : (
            <Empty icon="globe" title={t('No HTTP tools yet', 'Aún no hay herramientas HTTP')} />
          )
        }
      </Loaded>
    </Page>
  );
}
