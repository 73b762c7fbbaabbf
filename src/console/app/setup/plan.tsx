import type { ReactNode } from 'react';
import { gql, type ResultOf } from '../api/graphql.js';
import { t } from '../state/language.js';
import { Chips, mapByIndex } from '../ui/layout.js';
import { Badge, Notice } from '../ui/states.js';
import { problemText } from '../words/index.js';

export const PREVIEW = gql(`mutation PreviewSetupCopy($from: ID!, $leaveOut: [SetupKind!]) {
  plan: previewSetupCopy(from: $from, leaveOut: $leaveOut, options: { skipChecks: true }) {
    needs secrets digest
    changes { action kind name diff effects { needs problem { code params message } } }
  }
}`);
export type Plan = ResultOf<typeof PREVIEW>['plan'];
type Change = Plan['changes'][number];
export type Kind = Change['kind'];

export function kindNames(): [Kind, string][] {
  const names: Record<Kind, string> = {
    AGENTS: t('Agents', 'Agentes'),
    PROMPTS: t('Shared prompts', 'Instrucciones compartidas'),
    FILES: t('Files that agents send', 'Archivos que envían los agentes'),
    ENTITIES: t('Entities', 'Entidades'),
    BUSINESS_RULES: t('Business rules', 'Reglas de negocio'),
    RESOURCES: t('Resources and their hours', 'Recursos y sus horarios'),
    SERVICES: t('Services', 'Servicios'),
    DIARY: t('Booking settings and days off', 'Ajustes de reservas y días libres'),
    DOCUMENTS: t('Documents', 'Documentos'),
    TOOLS: t('HTTP tools', 'Herramientas HTTP'),
    INTEGRATIONS: t('Integrations', 'Integraciones'),
    PROVIDERS: t('Model providers', 'Proveedores de modelos'),
    WEBHOOKS: 'Webhooks',
    TEAM_HOURS: t("The team's hours", 'Horario del equipo'),
    SAVED_REPLIES: t('Saved replies', 'Respuestas guardadas'),
    BUSINESS: t('Country and daily budget', 'País y presupuesto diario'),
  };
  // `Object.entries` forgets the type of the keys.
  return Object.entries(names) as [Kind, string][];
}

export function permissionNames(): Record<Plan['needs'][number], string> {
  return {
    DELETE: t('Delete all that is not being copied', 'Borrar todo lo que no se copia'),
    DELETE_VALUES: t('Delete those values', 'Borrar esos valores'),
    OVERWRITE_DRAFTS: t('Replace those drafts', 'Reemplazar esos borradores'),
    CONVERT_VALUES: t('Change those values', 'Cambiar esos valores'),
    KEEP_BOOKINGS: t(
      'Change the hours, and keep those bookings',
      'Cambiar el horario y conservar esas reservas',
    ),
  };
}

/** The name of a secret's field. An integration's own settings keep their keys. */
function fieldLabel(field: string): string {
  const header = /^headers\.(.+)$/.exec(field)?.[1];
  if (header) return t(`Header ${header}`, `Cabecera ${header}`);
  const names = new Map([
    ['api_key', t('API key', 'Clave de API')],
    ['base_url', t('Address', 'Dirección')],
    ['url', t('Address', 'Dirección')],
    ['body', t('Body', 'Cuerpo')],
  ]);
  return names.get(field) ?? field;
}

/** Words a secret's name, such as `tools/orders.headers.X-Api-Key`. */
export function secretLabel(name: string): string {
  const [, kind = '', thing, field = ''] = /^(\w+)\/([^.]*)\.(.*)$/.exec(name) ?? [];
  const [, title] = kindNames().find(([one]) => one === kind.toUpperCase()) ?? [];
  return title ? `${title} › ${thing} › ${fieldLabel(field)}` : name;
}

function OneKind({ title, changes }: { title: string; changes: Change[] }): ReactNode {
  const created = changes.filter(({ action }) => action === 'CREATE');
  return (
    <section className="stack tight">
      <h3>{title}</h3>
      <Chips items={created.map(({ name }) => name || t('New', 'Nuevo'))} />
      {mapByIndex(changes, ({ action, name, diff, effects }) => (
        <>
          {action === 'UPDATE' && (
            <details>
              <summary>
                {name} <Badge tone="warn">{t('Will change', 'Cambiará')}</Badge>
              </summary>
              <pre>{diff.join('\n')}</pre>
            </details>
          )}
          {mapByIndex(effects, ({ needs, problem }) => (
            <Notice tone={needs ? 'warn' : 'info'}>
              {[name, problemText(problem)].filter(Boolean).join(': ')}
            </Notice>
          ))}
        </>
      ))}
    </section>
  );
}

/** A plan's changes by kind: the new things by name, and the changed ones with their differences. */
export function Changes({ changes }: { changes: Change[] }): ReactNode {
  return kindNames().map(([kind, title]) => {
    const own = changes.filter((change) => change.kind === kind);
    return own.length > 0 && <OneKind key={kind} title={title} changes={own} />;
  });
}
