import type { ReactNode } from 'react';
import { allNodes, blankCondition, type Condition, type Flow } from '../draft/flow.js';
import { ToolField, type Tools } from '../draft/tools.js';
import { t } from '../state/language.js';
import { asOptions, NumberField, SelectField, TextArea, TextField } from '../ui/fields.js';
import { type Bound, bindFields, parseJsonOrText, toJsonOrText } from '../ui/form.js';
import { LinesField } from '../ui/list-fields.js';
import { operatorNames, outcomesOf } from './labels.js';

/** The variables that this flow sets, after those that every flow has. */
function variablesOf(flow: Flow): string[] {
  const own = allNodes(flow).flatMap(({ type, variable, collect = [], variables = {} }) => [
    ...(type === 'booking' || type === 'shop' ? [`$${type}.outcome`] : []),
    ...(variable ? [variable] : []),
    ...collect.map(({ name }) => name),
    ...Object.keys(variables),
  ]);
  return [...new Set(['reply', 'choice', 'model_available', '$channel', '$broadcast', ...own])];
}

function valuesHint({ name, operator }: Condition): string {
  const outcomes = outcomesOf(name);
  if (outcomes) return Object.keys(outcomes).join(', ');
  if (operator === 'contains')
    return t('One on each line. All of them must be there.', 'Uno en cada línea. Deben aparecer todos.');
  return operator === 'eq' || operator === 'matches'
    ? t('One on each line. Any one is enough.', 'Uno en cada línea. Basta con uno.')
    : t('One on each line.', 'Uno en cada línea.');
}

export function ConditionFields({
  value: condition,
  onChange,
  path,
  types,
  tools,
  flow,
  intents,
}: Bound<Condition> & {
  types: Condition['type'][];
  tools: Tools;
  flow: Flow;
  intents: string[];
}): ReactNode {
  const { type, operator } = condition;
  const bind = bindFields({ value: condition, onChange, path });
  const names = {
    always: t('No other edge applies', 'No aplica otra salida'),
    llm_decision: t('The model sees that…', 'El modelo ve que…'),
    variable: t('A variable or the message…', 'Una variable o el mensaje…'),
    tool_result: t("A tool's result…", 'El resultado de una herramienta…'),
    intent: t('The message means…', 'El mensaje quiere decir…'),
    timeout: t('The customer does not answer', 'El cliente no responde'),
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
  const outcomes = values.value.length > 1 || operator === 'matches' ? undefined : outcomesOf(condition.name);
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
      {type === 'timeout' && (
        <NumberField
          label={t('Minutes of silence', 'Minutos sin respuesta')}
          hint={t(
            "It is taken once. Lead it back to this node to ask again. WhatsApp's Cloud API allows it only within 24 hours of the customer's last message.",
            'Se toma una sola vez. Llévala a este mismo nodo para repetir la pregunta. La API de WhatsApp Cloud solo lo permite en las 24 horas siguientes al último mensaje del cliente.',
          )}
          {...bind('minutes')}
        />
      )}
      {type === 'intent' && (
        <SelectField<string>
          label={t('Intent', 'Intención')}
          blank="…"
          hint={
            intents.length > 0
              ? undefined
              : t('First add one under Intents.', 'Añade antes una en Intenciones.')
          }
          options={asOptions(intents)}
          {...bind('name')}
        />
      )}
      {type === 'variable' && (
        <TextField
          label="Variable"
          suggestions={variablesOf(flow)}
          hint={t(
            '“reply” is what the customer wrote, and “choice” the button pressed.',
            '«reply» es lo que escribió el cliente, y «choice» el botón pulsado.',
          )}
          {...bind('name')}
          onChange={(name) =>
            onChange({
              ...condition,
              name,
              operator: outcomesOf(name) && operator === 'contains' ? 'eq' : operator,
            })
          }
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
          {takesValue(operator) && outcomes && (
            <SelectField<string>
              label={t('Value', 'Valor')}
              blank="…"
              options={outcomes}
              {...bind('value')}
              value={values.value[0]}
            />
          )}
          {takesValue(operator) && !outcomes && (
            <LinesField label={t('Value', 'Valor')} hint={valuesHint(condition)} {...values} />
          )}
        </>
      )}
    </>
  );
}
