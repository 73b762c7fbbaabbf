import type { ReactNode } from 'react';
import type { Check, Config, Expectation } from '../draft/config.js';
import { nodeTitles } from '../draft/flow.js';
import { ToolField, useTools } from '../draft/tools.js';
import { pathNames } from '../runs/trace.js';
import { t } from '../state/language.js';
import { FormDialog } from '../ui/dialog.js';
import { SelectField, TextField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { LinesField, RowsField } from '../ui/list-fields.js';

const BLANK_TURN: Check['turns'][number] = {
  message: '',
  expect: { path: null, node: null, tool: null, contains: [] },
};
export const BLANK_CHECK: Check = { name: '', language: null, turns: [BLANK_TURN] };

export function CheckDialog({
  check,
  config,
  onSave,
}: {
  check: Check;
  config: Config;
  onSave(check: Check): unknown;
}): ReactNode {
  const [values, bind] = useForm(check);
  const tools = useTools(config);
  const any = t('Any', 'Cualquiera');
  return (
    <FormDialog wide title={t('Check', 'Comprobación')} onSubmit={() => onSave(values)}>
      <TextField label={t('Name', 'Nombre')} required {...bind('name')} />
      <RowsField
        label={t('Conversation', 'Conversación')}
        add={t('Add a message', 'Añadir mensaje')}
        blank={BLANK_TURN}
        {...bind('turns')}
      >
        {(turn, { expect }) => {
          const set = (change: Partial<Expectation>): void =>
            turn('expect').onChange({ ...expect, ...change });
          return (
            <>
              <div className="full stack tight">
                <TextField
                  label={t('The customer writes', 'El cliente escribe')}
                  required
                  {...turn('message')}
                />
                <LinesField
                  label={t('The reply contains', 'La respuesta contiene')}
                  value={expect.contains}
                  onChange={(contains) => set({ contains })}
                />
              </div>
              <SelectField
                label={t('Answered by', 'Responde')}
                blank={any}
                options={pathNames()}
                value={expect.path}
                onChange={(path) => set({ path: path || null })}
              />
              <SelectField
                label={t('Ends at the node', 'Termina en el nodo')}
                blank={any}
                options={config.flow ? nodeTitles(config.flow) : {}}
                value={expect.node}
                onChange={(node) => set({ node: node || null })}
              />
              <ToolField
                label={t('Uses the tool', 'Usa la herramienta')}
                blank={any}
                tools={tools}
                value={expect.tool}
                onChange={(tool) => set({ tool: tool || null })}
              />
            </>
          );
        }}
      </RowsField>
    </FormDialog>
  );
}
