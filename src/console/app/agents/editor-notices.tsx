import type { ReactNode } from 'react';
import type { Action } from '../api/queries.js';
import { fieldNames } from '../draft/config.js';
import type { Clash } from '../draft/merge.js';
import { nodeTitles } from '../draft/node-names.js';
import type { Editor } from '../draft/use-editor.js';
import { t } from '../state/language.js';
import { Button } from '../ui/button.js';
import { Notice } from '../ui/states.js';

interface Props {
  editor: Editor;
  action: Action;
}

function StaleNotice({ editor, action }: Props): ReactNode {
  const loadTheirs = (): Promise<void> => {
    editor.discard();
    return editor.reload();
  };
  return (
    <Notice tone="warn">
      <span className="grow">
        <strong>{t('Someone else has changed this agent.', 'Otra persona ha cambiado este agente.')}</strong>{' '}
        {t('Load their version before you save.', 'Carga su versión antes de guardar.')}
      </span>
      <Button onClick={() => action.mutate(loadTheirs)}>
        {editor.unsaved
          ? t('Load it and drop my changes', 'Cargarla y descartar mis cambios')
          : t('Load it', 'Cargarla')}
      </Button>
      {editor.unsaved && (
        <Button onClick={() => action.mutate(editor.reload)}>
          {t('Lay my changes over it', 'Poner mis cambios encima')}
        </Button>
      )}
    </Notice>
  );
}

function ClashNotice({ editor: { agent, clashes, keepTheirs } }: Props): ReactNode {
  const names = {
    ...fieldNames(),
    name: `${t('Name', 'Nombre')} (${agent.name})`,
    status: t('Status', 'Estado'),
  };
  const titles = agent.config.flow ? nodeTitles(agent.config.flow) : {};
  const nameOf = ({ field, node }: Clash): string =>
    node ? `${names[field]} › ${titles[node] ?? node}` : names[field];
  return (
    <Notice tone="warn">
      <span className="grow">
        <strong>
          {t('You both changed', 'Ambos cambiaron')}: {[...new Set(clashes.map(nameOf))].join(', ')}.
        </strong>{' '}
        {t('If you save, yours replaces theirs there.', 'Si guardas, ahí lo tuyo reemplaza lo suyo.')}
      </span>
      <Button onClick={keepTheirs}>{t('Keep theirs there', 'Dejar ahí lo suyo')}</Button>
    </Notice>
  );
}

function SharedPromptNotice({ editor, action }: Props): ReactNode {
  const takeUp = (): Promise<void> => editor.change(({ promptTemplate }) => ({ promptTemplate }));
  return (
    <Notice tone="info">
      <span className="grow">
        {t(
          'The shared instructions have changed, and this agent still has the earlier text.',
          'Las instrucciones compartidas han cambiado, y este agente sigue con el texto anterior.',
        )}
      </span>
      <Button disabled={action.isPending} onClick={() => action.mutate(takeUp)}>
        {t('Bring them into the draft', 'Traerlas al borrador')}
      </Button>
    </Notice>
  );
}

/** What has changed elsewhere that the person who edits an agent must decide on. */
export function EditorNotices(props: Props): ReactNode {
  const { stale, clashes, agent } = props.editor;
  return (
    <>
      {stale && <StaleNotice {...props} />}
      {clashes.length > 0 && <ClashNotice {...props} />}
      {agent.sharedPromptChanged && <SharedPromptNotice {...props} />}
    </>
  );
}
