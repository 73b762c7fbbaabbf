import type { ReactNode } from 'react';
import { useAction } from '../api/queries.js';
import type { Rule } from '../draft/config.js';
import { samplesOf } from '../draft/pattern-samples.js';
import { toolTitle } from '../draft/tools.js';
import type { Editor } from '../draft/use-editor.js';
import { useSavedList } from '../draft/use-saved-list.js';
import { t } from '../state/language.js';
import { Button } from '../ui/button.js';
import { Excerpt } from '../ui/chat.js';
import { DeleteButton, DialogButton, EditButton } from '../ui/dialog.js';
import { Card, Chips, mapByIndex } from '../ui/layout.js';
import { Badge, Empty, ErrorNotice } from '../ui/states.js';
import { useDryRun } from './dry-run.js';
import { BLANK_RULE, matchNames, RuleDialog } from './rule-dialog.js';

function triggerOf({ type, pattern }: Rule): string {
  if (type !== 'REGEX') return pattern.join(type === 'CONTAINS' ? ' + ' : ' / ');
  return `${t('such as', 'como')} ${samplesOf(pattern).join(' / ')}`;
}

function RuleSummary({ rule, number }: { rule: Rule; number: number }): ReactNode {
  const { type, response, buttons, files, location, action } = rule;
  return (
    <div className="grow stack tight">
      <small className="clip">
        <b>
          {number}. {matchNames()[type]}
        </b>{' '}
        {triggerOf(rule)}
      </small>
      <Excerpt text={response} />
      <Chips items={buttons} />
      {(files.length > 0 || location) && (
        <div className="row">
          {files.length > 0 && <Badge>{`${t('Files', 'Archivos')}: ${files.length}`}</Badge>}
          {location && <Badge>{location.name || t('Location', 'Ubicación')}</Badge>}
        </div>
      )}
      {action && (
        <div>
          <Badge tone="warn">
            {action.tool ? toolTitle(action.tool) : t('Hands over to a person', 'Pasa a una persona')}
          </Badge>
        </div>
      )}
    </div>
  );
}

export function RulesTab({ editor }: { editor: Editor }): ReactNode {
  const { config } = editor.agent;
  const { rules } = config;
  const list = useSavedList(editor, 'rules');
  const { box, winner } = useDryRun(editor.agent);
  const action = useAction();
  const form = (rule: Rule, index: number): ReactNode => (
    <RuleDialog rule={rule} index={index} config={config} onSave={(next) => list.put(index, next)} />
  );
  const move = (rule: Rule, by: number): void => action.mutate(() => list.move(rule, by));
  return (
    <Card
      title={t('Rules', 'Reglas')}
      about={t(
        'Instant replies that use no model. The first that fits is used.',
        'Respuestas al instante, sin modelo. Se usa la primera que encaje.',
      )}
      actions={
        <DialogButton icon="plus" dialog={form(BLANK_RULE, rules.length)}>
          {t('Add a rule', 'Añadir regla')}
        </DialogButton>
      }
    >
      {box}
      <ErrorNotice error={action.error} />
      {rules.length === 0 && (
        <Empty icon="chat" title={t('No rules yet', 'Aún no hay reglas')}>
          {t(
            'Start with what you are asked most: hours, address, prices.',
            'Empieza por lo que más te preguntan: horario, dirección, precios.',
          )}
        </Empty>
      )}
      <div className="stack tight">
        {mapByIndex(rules, (rule, index) => (
          <div className={`item rule ${index === winner ? 'matched' : ''}`}>
            <RuleSummary rule={rule} number={index + 1} />
            <div>
              <Button
                icon="up"
                label={t('Move up', 'Subir')}
                disabled={action.isPending || index === 0}
                onClick={() => move(rule, -1)}
              />
              <Button
                icon="down"
                label={t('Move down', 'Bajar')}
                disabled={action.isPending || index === rules.length - 1}
                onClick={() => move(rule, 1)}
              />
              <EditButton dialog={form(rule, index)} />
              <DeleteButton
                name={`${t('Rule', 'Regla')} ${index + 1}: ${triggerOf(rule).slice(0, 80)}`}
                onConfirm={() => list.remove(rule)}
              />
            </div>
          </div>
        ))}
      </div>
    </Card>
  );
}
