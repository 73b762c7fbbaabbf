import type { ReactNode } from 'react';
import { blankCondition, type Condition } from '../draft/flow.js';
import { ToolField, type Tools } from '../draft/tools.js';
import { t } from '../state/language.js';
import { SelectField, TextArea, TextField } from '../ui/fields.js';
import { type Bound, bindFields, parseJsonOrText, toJsonOrText } from '../ui/form.js';
import { LinesField } from '../ui/list-fields.js';
import { operatorNames } from './labels.js';

export function ConditionFields({
  value: condition,
  onChange,
  path,
  types,
  tools,
}: Bound<Condition> & { types: Condition['type'][]; tools: Tools }): ReactNode {
  const { type, operator } = condition;
  const bind = bindFields({ value: condition, onChange, path });
  const names = {
    always: t('No other edge applies', 'No aplica otra salida'),
    llm_decision: t('The model sees that…', 'El modelo ve que…'),
    variable: t('A variable or the message…', 'Una variable o el mensaje…'),
    tool_result: t("A tool's result…", 'El resultado de una herramienta…'),
    intent: t('The message means…', 'El mensaje quiere decir…'),
  };
  const optional = (key: 'tool' | 'status' | 'path'): Bound<string> => ({
    ...bind(key),
    value: condition[key] ?? '',
    onChange: (text) => onChange({ ...condition, [key]: text || undefined }),
  });
  const values = {
    ...bind('value'),
    value: [condition.value ?? []].flat().map(toJsonOrText),
    onChange: (lines: string[]) =>
      onChange({
        ...condition,
        value: lines.length > 1 ? lines.map(parseJsonOrText) : lines.map(parseJsonOrText)[0],
      }),
  };
  const takesValue = (name: string | undefined): boolean => !name?.endsWith('exists');
  return (
    <>
      <SelectField
        label={t('When', 'Cuando')}
        options={Object.fromEntries([...types, type].map((key) => [key, names[key]]))}
        value={type}
        onChange={(next) => onChange(blankCondition(next))}
      />
      {type === 'llm_decision' && (
        <TextArea
          label={t('What the model should look for', 'En qué debe fijarse el modelo')}
          {...bind('description')}
        />
      )}
      {type === 'intent' && <TextField label={t('Intent', 'Intención')} {...bind('name')} />}
      {type === 'variable' && (
        <TextField
          label="Variable"
          suggestions={['reply', 'choice', 'model_available']}
          hint={t(
            '“reply” is what the customer wrote, and “choice” the button pressed.',
            '«reply» es lo que escribió el cliente, y «choice» el botón pulsado.',
          )}
          {...bind('name')}
        />
      )}
      {type === 'tool_result' && (
        <>
          <ToolField tools={tools} blank={t('Any', 'Cualquiera')} {...optional('tool')} />
          <SelectField
            label={t('Outcome', 'Resultado')}
            blank={t('Any', 'Cualquiera')}
            options={{ success: t('It worked', 'Funcionó'), error: t('It failed', 'Falló') }}
            {...optional('status')}
          />
          <TextField
            label={t('Part of the result', 'Parte del resultado')}
            placeholder="slots.length"
            {...optional('path')}
          />
        </>
      )}
      {(type === 'variable' || type === 'tool_result') && (
        <>
          <SelectField
            label={t('Comparison', 'Comparación')}
            blank={type === 'tool_result' ? '—' : undefined}
            options={operatorNames()}
            {...bind('operator')}
            onChange={(next) =>
              onChange({
                ...condition,
                operator: next || undefined,
                value: takesValue(next) ? condition.value : undefined,
              })
            }
          />
          {takesValue(operator) && <LinesField label={t('Value', 'Valor')} {...values} />}
        </>
      )}
    </>
  );
}
