import type { ReactNode } from 'react';
import { asApiError } from '../api/client.js';
import type { Query } from '../api/queries.js';
import { t } from '../state/language.js';
import { problemText } from '../words/index.js';
import { placeName } from '../words/places.js';
import { Button } from './button.js';
import type { FormIssues } from './form-issues.js';
import { type IconName, IconTile } from './icon.js';
import { mapByIndex } from './layout.js';

export type Tone = 'good' | 'warn' | 'bad' | 'info' | 'plain';

export function Badge({ tone = 'plain', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>;
}

export function Notice({ tone = 'info', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return (
    <div className={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      {children}
    </div>
  );
}

function headline(code: string): string {
  const headlines: Record<string, string> = {
    unreachable: t('Turno cannot be reached.', 'No hay conexión con Turno.'),
    unauthorized: t('You are not signed in.', 'No has entrado.'),
    forbidden: t('This is not allowed.', 'Esto no está permitido.'),
    not_found: t('This could not be found.', 'No se encontró.'),
    invalid_input: t('Something needs correcting.', 'Hay algo que corregir.'),
    invalid_flow: t('The flow has faults.', 'El flujo tiene errores.'),
    checks_failed: t('Not published: a check failed.', 'No se publicó: falló una comprobación.'),
    too_large: t('This is too large.', 'Es demasiado grande.'),
    conflict: t('This clashes with what is there.', 'Esto choca con lo que ya hay.'),
    agent_inactive: t('The agent is not active.', 'El agente no está activo.'),
    rate_limited: t('Too much at once.', 'Demasiadas peticiones a la vez.'),
    session_busy: t('The conversation is busy.', 'La conversación está ocupada.'),
    unavailable: t('This is not available just now.', 'Ahora mismo no está disponible.'),
  };
  return headlines[code] ?? t('This could not be done.', 'No se pudo completar.');
}

/** Says what went wrong. It names the fields of `form` that show an issue, and lists the other issues. */
export function ErrorNotice({
  error: cause,
  retry,
  form,
  names,
}: {
  error: Error | null | undefined;
  retry?: () => void;
  form?: FormIssues;
  /** Names for the keys in the paths of the listed issues. */
  names?: Record<string, string>;
}): ReactNode {
  if (!cause) return null;
  const { code, problem, issues } = asApiError(cause);
  const labels = new Set(form?.issues.flatMap((issue) => form.locate(issue)?.field.label ?? []));
  const listed = issues.filter((issue) => !form?.locate(issue));
  return (
    <Notice tone="bad">
      <div className="grow">
        <strong>{headline(code)}</strong> {issues.length + labels.size === 0 && problemText(problem)}
        {labels.size > 0 && `${t('See', 'Revisa')}: ${[...labels].join(' · ')}`}
        {listed.length > 0 && (
          <ul>
            {mapByIndex(listed, (issue) => (
              <li>
                {issue.path && <b>{placeName(issue.path, names)}: </b>}
                {problemText(issue)}
              </li>
            ))}
          </ul>
        )}
      </div>
      {retry && <Button onClick={retry}>{t('Try again', 'Reintentar')}</Button>}
    </Notice>
  );
}

export function Loading(): ReactNode {
  return (
    <div className="loading" role="status" aria-label={t('Loading', 'Cargando')}>
      <i />
      <i />
      <i />
    </div>
  );
}

export function Empty({
  icon,
  title,
  children,
}: {
  icon: IconName;
  title: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="empty">
      <IconTile name={icon} />
      <strong>{title}</strong>
      {children}
    </div>
  );
}

/** Renders a query's error, placeholder or data. The data stays when a later read fails. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: Query<Data>;
  children: (data: Data) => ReactNode;
}): ReactNode {
  return (
    <>
      <ErrorNotice error={query.error} retry={query.refetch} />
      {query.data ? children(query.data) : !query.error && <Loading />}
    </>
  );
}
