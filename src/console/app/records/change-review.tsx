import { type ReactNode, use, useState } from 'react';
import { type Enum, gql, type ResultOf, type VariablesOf } from '../api/graphql.js';
import { mutate, useAction, useQuery } from '../api/queries.js';
import { cellText } from '../state/cell-text.js';
import { formatNumber, t } from '../state/language.js';
import { Button } from '../ui/button.js';
import { CloseDialog, Dialog } from '../ui/dialog.js';
import { Toggle } from '../ui/fields.js';
import { ErrorNotice, Notice } from '../ui/states.js';
import { problemText } from '../words/index.js';
import { type Entity, labelOf } from './entity.js';

export const UPDATE = gql(`mutation UpdateEntity($entity: ID!, $input: EntityPatch!) {
  updateEntity(entity: $entity, input: $input) { id }
}`);
export const PREVIEW = gql(`query PreviewEntityUpdate($entity: ID!, $input: EntityPatch!) {
  changes: previewEntityUpdate(entity: $entity, input: $input) {
    field kind count examples { record name before after problem { code params message } }
  }
}`);
export type Patch = VariablesOf<typeof UPDATE>['input'];
export type Changes = ResultOf<typeof PREVIEW>['changes'];

type Kind = Enum<'ValueChangeKind'>;

/** The gravest first. */
const KINDS: Kind[] = ['REFUSED', 'DROPPED', 'CLEARED', 'ALTERED', 'RENAMED', 'REFORMATTED', 'FILLED'];
const LOSSES: Kind[] = ['DROPPED', 'CLEARED', 'ALTERED'];

function summaryOf({ kind, count }: Changes[number]): string {
  const [many, n] = [count !== 1, formatNumber(count)];
  const values = t(`${n} value${many ? 's' : ''}`, `${n} valor${many ? 'es' : ''}`);
  const plural = many ? 'n' : '';
  return {
    REFUSED: t(`${values} cannot be kept like this`, `${values} no encaja${plural}`),
    DROPPED: t(`${values} will be deleted with the field`, `se borrará${plural} ${values} con el campo`),
    CLEARED: t(`${values} will be deleted`, `se borrará${plural} ${values}`),
    ALTERED: t(`${values} will be altered`, `se alterará${plural} ${values}`),
    RENAMED: t(`${values} will get another option`, `${values} pasará${plural} a otra opción`),
    REFORMATTED: t(`${values} will be written another way`, `${values} se escribirá${plural} de otra forma`),
    FILLED: t(`${values} will be filled in`, `se rellenará${plural} ${values}`),
  }[kind];
}

interface ReviewProps {
  entity: Entity;
  input: Patch;
  changes: Changes;
  onSaved(): void;
}

function Change({
  change,
  entity,
  input,
}: Pick<ReviewProps, 'entity' | 'input'> & { change: Changes[number] }): ReactNode {
  const { kind, count, examples } = change;
  const field = kind === 'DROPPED' ? undefined : input.fields?.find(({ key }) => key === change.field);
  const old = entity.fields.find(({ key }) => key === (field?.renamedFrom ?? change.field));
  return (
    <Notice tone={kind === 'REFUSED' ? 'bad' : LOSSES.includes(kind) ? 'warn' : 'info'}>
      <strong>
        {labelOf(field ?? old ?? { key: change.field })}: {summaryOf(change)}
      </strong>
      <ul className="examples">
        {examples.map(({ record, name, before, after, problem }) => (
          <li key={record}>
            {name !== null && name !== before && `${name}: `}
            {kind === 'REFUSED' && problem ? problemText(problem) : cellText(old, before)}
            {after !== null && ` → ${cellText(field, after)}`}
          </li>
        ))}
        {count > examples.length && <li>…</li>}
      </ul>
    </Notice>
  );
}

/** Says what a change of fields would do to the stored values, and makes it on a yes. */
export function ChangeReview({ entity, input, changes: first, onSaved }: ReviewProps): ReactNode {
  const back = use(CloseDialog);
  const action = useAction();
  const [clears, setClears] = useState(false);
  const cleared = useQuery(
    PREVIEW,
    clears ? { entity: entity.id, input: { ...input, clearUnfit: true } } : null,
  );
  const changes = cleared.data?.changes ?? first;
  const has = (...kinds: Kind[]): boolean => changes.some(({ kind }) => kinds.includes(kind));
  // Consent goes only for what was shown.
  const consent = {
    dropFields: changes.filter(({ kind }) => kind === 'DROPPED').map(({ field }) => field),
    alterValues: has('ALTERED'),
    clearUnfit: has('CLEARED'),
  };
  const save = async (): Promise<void> => {
    await mutate(UPDATE, { entity: entity.id, input: { ...input, ...consent } });
    onSaved();
  };
  const isUnfit = ({ kind, examples }: Changes[number]): boolean =>
    kind === 'REFUSED' &&
    examples.some(({ before, problem }) => before !== null && problem?.code !== 'value_taken');
  return (
    <Dialog title={t('This changes saved records', 'Esto cambia registros guardados')}>
      {changes
        .toSorted((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind))
        .map((change) => (
          <Change key={change.field + change.kind} change={change} entity={entity} input={input} />
        ))}
      <div className="foot stack">
        {first.some(isUnfit) && (
          <Toggle
            label={t('Delete the values that do not fit', 'Borrar los valores que no encajan')}
            value={clears}
            onChange={setClears}
          />
        )}
        {has(...LOSSES) && (
          <small>
            {t(
              'This cannot be undone. Export the records first to keep a copy.',
              'No se puede deshacer. Exporta antes los registros si quieres una copia.',
            )}
          </small>
        )}
        <ErrorNotice error={action.error ?? cleared.error} />
        <div className="row end">
          <Button onClick={back}>{t('Back', 'Volver')}</Button>
          <Button
            look={has(...LOSSES) ? 'danger' : 'primary'}
            disabled={has('REFUSED')}
            busy={action.isPending}
            onClick={() => action.mutate(save)}
          >
            {t('Change them', 'Cambiarlos')}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
