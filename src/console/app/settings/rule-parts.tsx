import type { ReactNode } from 'react';
import { jsonObject } from '../api/graphql.js';
import { useAllPages } from '../api/queries.js';
import { AGENT_NAMES } from '../draft/agent-names.js';
import { useHttpTools, useIntegrationTools } from '../draft/tools.js';
import { type Entity, type EntityField, labelOf, operatorNames } from '../records/entity.js';
import { ValueField } from '../records/value-field.js';
import { t } from '../state/language.js';
import {
  asOptions,
  NumberField,
  namesById,
  namesBySlug,
  SelectField,
  TextArea,
  TextField,
} from '../ui/fields.js';
import { type Bind, type Bound, bindFields } from '../ui/form.js';
import { LinesField, PairsField } from '../ui/list-fields.js';
import { actionNames, type BusinessRule } from './business-rule.js';

import { PROMPT_NAMES } from './prompt-names.js';

export type Condition = BusinessRule['conditions'][number];
type SavedAction = BusinessRule['actions'][number];

/** An action in its form, which keeps what was typed for the other types. */
export function actionForm(saved?: SavedAction) {
  const { name = '', language = 'es', parameters } = jsonObject(saved?.template);
  return {
    type: saved?.type ?? 'SEND_MESSAGE',
    field: saved?.field ?? '',
    value: saved?.value,
    promptTemplate: saved?.promptTemplate ?? '',
    tool: saved?.tool ?? '',
    arguments: saved?.arguments,
    resultPath: saved?.resultPath ?? '',
    agent: saved?.agent ?? '',
    text: saved?.text ?? '',
    buttons: saved?.buttons ?? [],
    template: {
      name: String(name),
      language: String(language),
      parameters: Array.isArray(parameters) ? parameters.map(String) : [],
    },
  };
}
type Action = ReturnType<typeof actionForm>;

export function actionInput({ type, field, template, ...action }: Action) {
  switch (type) {
    case 'SET_FIELD':
      return { type, field, value: action.value === '' ? null : action.value };
    case 'AI_CALL':
      return { type, field, promptTemplate: action.promptTemplate };
    case 'TOOL':
      return {
        type,
        tool: action.tool,
        arguments: action.arguments,
        field: field || null,
        resultPath: action.resultPath || null,
      };
    case 'SEND_MESSAGE':
      return {
        type,
        text: action.text || null,
        agent: action.agent || null,
        buttons: action.buttons.length > 0 ? action.buttons : null,
        template: template.name ? template : null,
      };
  }
}

export function fieldNames({ fields, source }: Entity): Record<string, string> {
  if (source === 'RECORDS') return Object.fromEntries(fields.map((field) => [field.key, labelOf(field)]));
  return {
    resource: t('With', 'Con'),
    starts_at: t('Start', 'Inicio'),
    ends_at: t('End', 'Fin'),
    name: t('Name', 'Nombre'),
    notes: t('Notes', 'Notas'),
    status: t('Status', 'Estado'),
  };
}

/** The control that suits a field's values. A stored placeholder stays text, whatever the field. */
function RuleValueField({
  field,
  hint,
  value,
  ...bound
}: Bound<unknown> & { field?: EntityField; hint?: string }): ReactNode {
  const shared = { label: t('Value', 'Valor'), ...bound };
  const text = String(value ?? '');
  const type = text.includes('{{') ? 'TEXT' : field?.type;
  if (type === 'NUMBER') return <NumberField signed {...shared} value={text === '' ? null : Number(value)} />;
  if (type === 'SELECT')
    return (
      <SelectField<string> {...shared} blank="—" options={asOptions(field?.options ?? [])} value={text} />
    );
  if (type === 'BOOLEAN') return <ValueField field={{ type }} {...shared} value={value} />;
  return <TextField {...shared} type={type === 'DATE' ? 'date' : 'text'} hint={hint} value={text} />;
}

export function conditionInput({ field, op, value }: Condition): Condition {
  if (op === 'EXISTS' || op === 'NOT_EXISTS') return { field, op, value: undefined };
  const values = [value ?? []].flat();
  return { field, op, value: op === 'IN' ? values : values[0] };
}

export function ConditionFields({ entity, bind }: { entity: Entity; bind: Bind<Condition> }): ReactNode {
  const op = bind('op').value;
  const value = bind('value');
  const values = [value.value ?? []].flat();
  return (
    <>
      <SelectField<string>
        label={t('Field', 'Campo')}
        required
        blank="—"
        options={fieldNames(entity)}
        {...bind('field')}
      />
      <SelectField label={t('Comparison', 'Comparación')} options={operatorNames()} {...bind('op')} />
      {op === 'IN' ? (
        <LinesField label={t('Values', 'Valores')} {...value} value={values.map(String)} />
      ) : (
        !op.endsWith('EXISTS') && (
          <RuleValueField
            field={entity.fields.find(({ key }) => key === bind('field').value)}
            {...value}
            value={values[0]}
          />
        )
      )}
    </>
  );
}

function MessageFields({ bind, hint }: { bind: Bind<Action>; hint: string }): ReactNode {
  const agents = useAllPages(AGENT_NAMES).data;
  const template = bindFields(bind('template'));
  return (
    <div className="stack full">
      <TextArea label={t('Message', 'Mensaje')} hint={hint} {...bind('text')} />
      <details>
        <summary>
          {t('Buttons, agent and WhatsApp template', 'Botones, agente y plantilla de WhatsApp')}
        </summary>
        <div className="options">
          <LinesField label={t('Buttons', 'Botones')} {...bind('buttons')} />
          <SelectField<string>
            label={t('Sent by', 'Lo envía')}
            blank={t("The customer's own chat", 'El chat del cliente')}
            options={namesById(agents)}
            {...bind('agent')}
          />
          <TextField
            label={t('Template', 'Plantilla')}
            hint={t(
              'For when the customer has not written in 24 hours.',
              'Para cuando el cliente lleva 24 horas sin escribir.',
            )}
            {...template('name')}
          />
          <TextField
            label={t("The template's language", 'Idioma de la plantilla')}
            {...template('language')}
          />
          <LinesField
            label={t("The template's values", 'Valores de la plantilla')}
            {...template('parameters')}
          />
        </div>
      </details>
    </div>
  );
}

export function ActionFields({ entity, bind }: { entity: Entity; bind: Bind<Action> }): ReactNode {
  const type = bind('type').value;
  const tools = { ...useIntegrationTools(), ...useHttpTools() };
  const prompts = useAllPages(PROMPT_NAMES).data;
  const writable = entity.source === 'RECORDS';
  const { SEND_MESSAGE, TOOL } = actionNames();
  const hint = `${t('You can write', 'Puedes escribir')} ${entity.fields.map(({ key }) => `{{${key}}}`).join(' ')}`;
  return (
    <>
      <SelectField
        label={t('Action', 'Acción')}
        options={writable ? actionNames() : { SEND_MESSAGE, TOOL }}
        {...bind('type')}
      />
      {type === 'SEND_MESSAGE' && <MessageFields bind={bind} hint={hint} />}
      {type === 'AI_CALL' && (
        <SelectField<string>
          label={t('Shared prompt', 'Instrucciones compartidas')}
          required
          blank="—"
          options={namesBySlug(prompts)}
          {...bind('promptTemplate')}
        />
      )}
      {type === 'TOOL' && (
        <>
          <SelectField<string>
            label={t('Tool', 'Herramienta')}
            required
            blank="—"
            options={tools}
            hint={
              Object.keys(tools).length === 0
                ? t('Turn on an integration first.', 'Activa antes una integración.')
                : undefined
            }
            {...bind('tool')}
          />
          <div className="full">
            <PairsField label={t('What it is given', 'Lo que recibe')} {...bind('arguments')} />
            <small>{hint}</small>
          </div>
        </>
      )}
      {type !== 'SEND_MESSAGE' && writable && (
        <SelectField<string>
          label={t('Store in', 'Guardar en')}
          required={type !== 'TOOL'}
          blank="—"
          options={fieldNames(entity)}
          {...bind('field')}
        />
      )}
      {type === 'TOOL' && writable && (
        <TextField
          label={t('Part of the result', 'Parte del resultado')}
          placeholder="ticket.id"
          {...bind('resultPath')}
        />
      )}
      {type === 'SET_FIELD' && (
        <RuleValueField
          field={entity.fields.find(({ key }) => key === bind('field').value)}
          hint={hint}
          {...bind('value')}
        />
      )}
    </>
  );
}
