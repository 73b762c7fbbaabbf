import { type ReactNode, useState } from 'react';
import { AttachedFields, isVariableFile } from '../draft/attached-fields.js';
import type { FlowNode } from '../draft/flow.js';
import { parameterTypeNames, ToolField, type Tools } from '../draft/tools.js';
import { t } from '../state/language.js';
import { Button } from '../ui/button.js';
import { SelectField, TextArea, TextField, withLowerCaseKeys } from '../ui/fields.js';
import { type Bound, bindFields } from '../ui/form.js';
import { ChoicesField, LinesField, PairsField, RowsField } from '../ui/list-fields.js';
import { nodeSummary } from './labels.js';
import { TextsField } from './texts-field.js';

/** Adds a file that a variable names. */
function VariableFiles({ value, onChange }: Bound<string[]>): ReactNode {
  const [typed, setTyped] = useState('');
  const add = (): void => {
    onChange([...new Set([...value, isVariableFile(typed) ? typed.trim() : `{{${typed.trim()}}}`])]);
    setTyped('');
  };
  return (
    <>
      <TextField
        label={t('A file from a variable', 'Un archivo de una variable')}
        placeholder="choice.photo"
        value={typed}
        onChange={setTyped}
      />
      {typed.trim() && (
        <Button icon="plus" onClick={add}>
          {t('Add', 'Añadir')}
        </Button>
      )}
    </>
  );
}

/** The fields that belong to a node's kind. */
export function NodeFields({ value: node, onChange, tools }: Bound<FlowNode> & { tools: Tools }): ReactNode {
  const bind = bindFields({ value: node, onChange, path: '' });
  const optional = (key: 'text' | 'retry_text'): Bound<string | undefined> => ({
    ...bind(key),
    onChange: (text) => bind(key).onChange(text || undefined),
  });
  const buttons = (
    <LinesField
      label={t('Buttons', 'Botones')}
      path="buttons"
      value={[node.buttons ?? []].flat()}
      onChange={(lines) =>
        bind('buttons').onChange(/^\{\{[^{}\n]+\}\}$/.test(lines.join('\n')) ? lines[0] : lines)
      }
    />
  );
  switch (node.type) {
    case 'answer':
      return (
        <>
          <p className="muted">{nodeSummary(node)}</p>
          <TextArea label={t('If it finds nothing', 'Si no encuentra nada')} {...optional('text')} />
          {buttons}
        </>
      );
    case 'shop':
    case 'booking':
      return (
        <>
          <p className="muted">{nodeSummary(node)}</p>
          <TextsField nodeType={node.type} {...bind('texts')} />
        </>
      );
    case 'ask':
    case 'say':
      return (
        <>
          <TextArea
            label={t('Text', 'Texto')}
            rows={4}
            hint={t('Write {{name}} to include a variable.', 'Escribe {{nombre}} para incluir una variable.')}
            {...bind('text')}
          />
          {node.type === 'ask' && (
            <>
              <SelectField
                label={t('The answer must be', 'La respuesta debe ser')}
                options={{
                  text: t('Any text', 'Cualquier texto'),
                  name: t('A name', 'Un nombre'),
                  number: t('A number', 'Un número'),
                  date: t('A day', 'Un día'),
                  time: t('A time', 'Una hora'),
                  yes_no: t('Yes or no', 'Sí o no'),
                  email: t('An email address', 'Un correo'),
                  phone: t('A phone number', 'Un teléfono'),
                  choice: t('One of the buttons', 'Uno de los botones'),
                  file: t('A photo or a file', 'Una foto o un archivo'),
                  consent: t(
                    'Yes or no to broadcasts, which is logged',
                    'Sí o no a las difusiones, que queda registrado',
                  ),
                }}
                {...bind('expects')}
              />
              <TextField
                label={t('Variable that keeps it', 'Variable que la guarda')}
                {...bind('variable')}
              />
              <TextArea
                rows={2}
                label={t('If the answer does not fit', 'Si la respuesta no sirve')}
                hint={t('Left blank, Turno gives its own hint.', 'En blanco, Turno da su propia pista.')}
                {...optional('retry_text')}
              />
            </>
          )}
          {buttons}
          {node.type === 'say' && (
            <AttachedFields files={bind('files')} location={bind('location')}>
              <VariableFiles value={node.files ?? []} onChange={bind('files').onChange} />
            </AttachedFields>
          )}
        </>
      );
    case 'prompt':
      return (
        <>
          <TextArea label={t('Instructions', 'Instrucciones')} rows={6} {...bind('instructions')} />
          <ChoicesField
            label={t('Tools that it may use here', 'Herramientas que puede usar aquí')}
            options={tools}
            {...bind('tools')}
          />
          <RowsField
            label={t('Details to collect', 'Datos que debe recoger')}
            add={t('Add', 'Añadir')}
            blank={{ name: '' }}
            {...bind('collect')}
          >
            {(item) => (
              <>
                <TextField label="Variable" {...item('name')} />
                <SelectField
                  label={t('Type', 'Tipo')}
                  options={withLowerCaseKeys(parameterTypeNames())}
                  {...item('type')}
                />
                <TextField label={t('Description', 'Descripción')} {...item('description')} />
              </>
            )}
          </RowsField>
        </>
      );
    case 'tool':
      return (
        <>
          <ToolField tools={tools} {...bind('tool')} />
          <PairsField label={t('What it is given', 'Datos que recibe')} {...bind('arguments')} />
        </>
      );
    case 'set_variables':
      return <PairsField label={t('Variables to set', 'Variables que asigna')} {...bind('variables')} />;
  }
}
