import type { ReactNode } from 'react';
import type { Intent } from '../draft/config.js';
import { nodeTitle } from '../draft/node-names.js';
import type { Editor } from '../draft/use-editor.js';
import { useSavedList } from '../draft/use-saved-list.js';
import { useDryRun } from '../rules/dry-run.js';
import { BLANK_RULE, RuleDialog } from '../rules/rule-dialog.js';
import { t } from '../state/language.js';
import { Excerpt } from '../ui/chat.js';
import { CannotDeleteButton, DeleteButton, DialogButton, EditButton, FormDialog } from '../ui/dialog.js';
import { TextField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { Card, Chips } from '../ui/layout.js';
import { LinesField } from '../ui/list-fields.js';
import { Badge, Empty } from '../ui/states.js';
import { answersIntent, nodesFollowing, withIntent, withoutIntent } from './intent-changes.js';

const EXAMPLES_SHOWN = 4;

interface Props {
  editor: Editor;
  intent: Intent;
  index: number;
}

function IntentDialog({ editor, intent, index }: Props): ReactNode {
  const [values, bind] = useForm(intent);
  return (
    <FormDialog
      title={t('Intent', 'Intención')}
      root={`intents[${index}]`}
      onSubmit={() => editor.change((config) => withIntent(config, intent, values))}
    >
      <TextField required label={t('Name', 'Nombre')} placeholder={t('paying', 'pagos')} {...bind('name')} />
      <LinesField
        required
        label={t('How customers say it', 'Cómo lo dicen los clientes')}
        hint={t(
          'One on each line. Five varied examples are a start.',
          'Uno en cada línea. Cinco ejemplos variados bastan para empezar.',
        )}
        {...bind('examples')}
      />
    </FormDialog>
  );
}

function IntentRow(props: Props): ReactNode {
  const { editor, intent } = props;
  const { name, examples } = intent;
  const { config } = editor.agent;
  const rules = useSavedList(editor, 'rules');
  const found = config.rules.findIndex((rule) => answersIntent(rule, name));
  const at = found < 0 ? config.rules.length : found;
  const rule = config.rules[at];
  const nodes = nodesFollowing(config, name).map(nodeTitle).join(', ');
  const lost = config.rules.length - (withoutIntent(config, name).rules?.length ?? 0);
  const more = examples.length - EXAMPLES_SHOWN;

  return (
    <div className="item rule">
      <div className="grow stack tight">
        <h3>{name}</h3>
        <Chips items={[...examples.slice(0, EXAMPLES_SHOWN), ...(more > 0 ? [`+${more}`] : [])]} />
        {rule && <Excerpt text={rule.response} />}
        {nodes && <small>{`${t('In the flow', 'En el flujo')}: ${nodes}`}</small>}
        <div className="row">
          <DialogButton
            dialog={
              <RuleDialog
                rule={rule ?? { ...BLANK_RULE, type: 'INTENT', pattern: [name] }}
                index={at}
                config={config}
                onSave={(next) => rules.put(at, next)}
              />
            }
          >
            {rule
              ? t('Change its reply', 'Cambiar su respuesta')
              : t('Write its reply', 'Escribir su respuesta')}
          </DialogButton>
          {!rule && !nodes && <Badge tone="warn">{t('Nothing answers it', 'Nada la responde')}</Badge>}
        </div>
      </div>
      <div>
        <EditButton dialog={<IntentDialog {...props} />} />
        {nodes ? (
          <CannotDeleteButton
            reason={t(
              `The flow follows “${name}” at: ${nodes}. Change those conditions and save the draft first.`,
              `El flujo sigue «${name}» en: ${nodes}. Cambia antes esas condiciones y guarda el borrador.`,
            )}
          />
        ) : (
          <DeleteButton
            question={t(
              `Delete “${name}”, its examples (${examples.length}) and the rules that answer only it (${lost})?`,
              `¿Eliminar «${name}», sus ejemplos (${examples.length}) y las reglas que solo la responden a ella (${lost})?`,
            )}
            onConfirm={() => editor.change((latest) => withoutIntent(latest, name))}
          />
        )}
      </div>
    </div>
  );
}

export function IntentsTab({ editor }: { editor: Editor }): ReactNode {
  const { intents } = editor.agent.config;
  const { box } = useDryRun(editor.agent);
  return (
    <Card
      title={t('Intents', 'Intenciones')}
      about={t(
        'What customers want, taught by examples. They are recognised in other words too, with no model.',
        'Lo que quieren los clientes, enseñado con ejemplos. Se reconoce también con otras palabras, sin modelo.',
      )}
      actions={
        <DialogButton
          icon="plus"
          dialog={<IntentDialog editor={editor} intent={{ name: '', examples: [] }} index={intents.length} />}
        >
          {t('Add an intent', 'Añadir intención')}
        </DialogButton>
      }
    >
      {intents.length > 0 ? (
        box
      ) : (
        <Empty icon="spark" title={t('No intents yet', 'Aún no hay intenciones')}>
          {t(
            'Add one, or make one from a real message under Unanswered.',
            'Añade una, o créala con un mensaje real en Sin respuesta.',
          )}
        </Empty>
      )}
      <div className="stack tight">
        {intents.map((intent, index) => (
          <IntentRow key={intent.name} editor={editor} intent={intent} index={index} />
        ))}
      </div>
    </Card>
  );
}
