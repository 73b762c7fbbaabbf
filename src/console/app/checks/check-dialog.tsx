import type { ReactNode } from 'react';
import type { Check, Config } from '../draft/config.js';
import { allNodes } from '../draft/flow.js';
import { nodeTitles } from '../draft/node-names.js';
import { ToolField, useTools } from '../draft/tools.js';
import { pathNames } from '../runs/trace.js';
import { t } from '../state/language.js';
import { FormDialog } from '../ui/dialog.js';
import { SelectField, TextField, Toggle } from '../ui/fields.js';
import { bindFields, useForm } from '../ui/form.js';
import { LinesField, RowsField } from '../ui/list-fields.js';

const BLANK_TURN: Check['turns'][number] = {
  message: '',
  timeout: null,
  expect: { path: null, node: null, tool: null, contains: [] },
};
export const BLANK_CHECK: Check = { name: '', language: null, turns: [BLANK_TURN] };

export function CheckDialog({
  check,
  index,
  config,
  onSave,
}: {
  check: Check;
  index: number;
  config: Config;
  onSave(check: Check): unknown;
}): ReactNode {
  const [values, bind] = useForm(check);
  const tools = useTools(config);
  const hasTimeouts =
    config.flow &&
    allNodes(config.flow).some(({ edges }) => edges?.some(({ condition }) => condition.type === 'timeout'));
  const any = t('Any', 'Cualquiera');
  return (
    <FormDialog
      wide
      title={t('Check', 'Comprobación')}
      root={`checks[${index}]`}
      onSubmit={() => onSave(values)}
    >
      <TextField label={t('Name', 'Nombre')} required {...bind('name')} />
      <RowsField
        label={t('Conversation', 'Conversación')}
        add={t('Add a message', 'Añadir mensaje')}
        blank={BLANK_TURN}
        {...bind('turns')}
      >
        {(turn) => {
          const expect = bindFields(turn('expect'));
          return (
            <>
              <div className="full stack tight">
                {(hasTimeouts || turn('timeout').value) && (
                  <Toggle
                    label={t('The customer does not answer', 'El cliente no responde')}
                    {...turn('timeout')}
                  />
                )}
                {!turn('timeout').value && (
                  <TextField
                    label={t('The customer writes', 'El cliente escribe')}
                    required
                    {...turn('message')}
                  />
                )}
                <LinesField
                  label={t('The reply contains', 'La respuesta contiene')}
                  {...expect('contains')}
                />
              </div>
              <SelectField
                label={t('Answered by', 'Responde')}
                blank={any}
                options={pathNames()}
                {...expect('path')}
                onChange={(path) => expect('path').onChange(path || null)}
              />
              <SelectField
                label={t('Ends at the node', 'Termina en el nodo')}
                blank={any}
                options={config.flow ? nodeTitles(config.flow) : {}}
                {...expect('node')}
                onChange={(node) => expect('node').onChange(node || null)}
              />
              <ToolField
                label={t('Uses the tool', 'Usa la herramienta')}
                blank={any}
                tools={tools}
                {...expect('tool')}
                onChange={(tool) => expect('tool').onChange(tool || null)}
              />
            </>
          );
        }}
      </RowsField>
    </FormDialog>
  );
}
