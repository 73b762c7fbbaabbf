import type { ReactNode } from 'react';
import type { Enum } from '../api/graphql.js';
import { AttachedFields } from '../draft/attached-fields.js';
import type { Config, Rule } from '../draft/config.js';
import { ToolField, useTools } from '../draft/tools.js';
import { t } from '../state/language.js';
import { FormDialog } from '../ui/dialog.js';
import { asOptions, SelectField, TextArea } from '../ui/fields.js';
import { bindFields, useForm } from '../ui/form.js';
import { ChoicesField, LinesField, PairsField } from '../ui/list-fields.js';

export const BLANK_RULE: Rule = {
  type: 'CONTAINS',
  pattern: [],
  response: '',
  buttons: [],
  files: [],
  location: null,
  action: null,
};

export function matchNames(): Record<Rule['type'], string> {
  return {
    CONTAINS: t('Contains', 'Contiene'),
    EXACT: t('Is exactly', 'Es exactamente'),
    STARTS_WITH: t('Starts with', 'Empieza por'),
    REGEX: t('Fits a pattern', 'Sigue un patrón'),
    INTENT: t('Has the intent', 'Tiene la intención'),
  };
}

function patternLabel(type: Rule['type']): string {
  if (type === 'CONTAINS') return t('All of these words or phrases', 'Todas estas palabras o frases');
  if (type === 'INTENT') return t('Any of these intents', 'Alguna de estas intenciones');
  return type === 'REGEX'
    ? t('Any of these regular expressions', 'Alguna de estas expresiones regulares')
    : t('Any of these phrases', 'Alguna de estas frases');
}

export function RuleDialog({
  rule,
  index,
  config,
  onSave,
}: {
  rule: Rule;
  index: number;
  config: Config;
  onSave(rule: Rule): unknown;
}): ReactNode {
  const [values, bind] = useForm(rule);
  const tools = useTools(config);
  const action = bind('action');
  const call =
    action.value?.type === 'TOOL' &&
    bindFields<NonNullable<Rule['action']>>({ ...action, value: action.value });
  return (
    <FormDialog title={t('Rule', 'Regla')} root={`rules[${index}]`} onSubmit={() => onSave(values)}>
      <SelectField
        label={t('When the message', 'Cuando el mensaje')}
        options={matchNames()}
        {...bind('type')}
      />
      {values.type === 'INTENT' ? (
        <ChoicesField
          label={patternLabel(values.type)}
          options={asOptions(config.intents.map(({ name }) => name))}
          {...bind('pattern')}
        />
      ) : (
        <LinesField label={patternLabel(values.type)} required {...bind('pattern')} />
      )}
      {values.type === 'INTENT' && config.intents.length === 0 && (
        <p className="muted">{t('First add one under Intents.', 'Añade antes una en Intenciones.')}</p>
      )}
      <TextArea label={t('Reply', 'Respuesta')} required {...bind('response')} />
      <LinesField label={t('Buttons', 'Botones')} {...bind('buttons')} />
      <AttachedFields files={bind('files')} location={bind('location')} />
      <SelectField<'' | Enum<'RuleActionType'>>
        label={t('And also', 'Y además')}
        blank={t('Nothing else', 'Nada más')}
        options={{
          HANDOFF: t('Hand over to a person', 'Pasar a una persona'),
          TOOL: t('Use a tool', 'Usar una herramienta'),
        }}
        path="action"
        value={values.action?.type}
        onChange={(type) => action.onChange(type ? { type, tool: null, arguments: null } : null)}
      />
      {call && (
        <>
          <ToolField required tools={tools} {...call('tool')} />
          <PairsField label={t('What it is given', 'Datos que recibe')} {...call('arguments')} />
        </>
      )}
    </FormDialog>
  );
}
