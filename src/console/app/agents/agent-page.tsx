import { type ReactNode, useState } from 'react';
import { useAction, useQuery } from '../api/queries.js';
import { ChecksTab } from '../checks/checks-tab.js';
import { AgentState } from '../draft/agent-state.js';
import { AGENT, type Agent, agentOf, fieldNames } from '../draft/config.js';
import { useEditor } from '../draft/use-editor.js';
import { FlowTab } from '../flow/flow-tab.js';
import { IntentsTab } from '../intents/intents-tab.js';
import { UnansweredTab } from '../intents/unanswered-tab.js';
import { RulesTab } from '../rules/rules-tab.js';
import { t } from '../state/language.js';
import { useLeaveWarning } from '../state/router.js';
import { Button } from '../ui/button.js';
import { CloseDialog, ConfirmButton } from '../ui/dialog.js';
import { FormIssuesContext, useActionIssues } from '../ui/form-issues.js';
import { Page, Tabs } from '../ui/layout.js';
import { Empty, ErrorNotice, Loaded } from '../ui/states.js';
import { PublishDialog } from '../versions/publish-dialog.js';
import { VersionsTab } from '../versions/versions-tab.js';
import { EditorNotices } from './editor-notices.js';
import { SettingsTab } from './settings-tab.js';
import { TestChat } from './test-chat.js';

export function AgentPage({ slug, tab }: { slug: string; tab: string }): ReactNode {
  const query = useQuery(AGENT, { agent: slug });
  const agent = agentOf(query.data);
  if (agent) return <AgentEditor initial={agent} path={`/agents/${slug}`} tab={tab} />;
  return (
    <Page title={t('Agent', 'Agente')}>
      <Loaded query={query}>
        {() => <Empty icon="agent" title={t('There is no such agent', 'Ese agente no existe')} />}
      </Loaded>
    </Page>
  );
}

function AgentEditor({ initial, path, tab }: { initial: Agent; path: string; tab: string }): ReactNode {
  const editor = useEditor(initial);
  const { agent, unsaved } = editor;
  const action = useAction();
  const issues = useActionIssues(action);
  const [chatWanted, setChatWanted] = useState<boolean>();
  const [publishing, setPublishing] = useState(false);
  const withChat = chatWanted ?? (tab !== 'flow' && innerWidth > 1100);
  useLeaveWarning(path, unsaved);

  const names = fieldNames();
  const Tab =
    new Map([
      ['rules', RulesTab],
      ['intents', IntentsTab],
      ['unanswered', UnansweredTab],
      ['flow', FlowTab],
      ['checks', ChecksTab],
      ['versions', VersionsTab],
    ]).get(tab) ?? SettingsTab;
  const review = async (): Promise<void> => {
    if (unsaved) await editor.save();
    setPublishing(true);
  };
  return (
    <Page
      title={agent.name}
      about={<AgentState agent={agent} />}
      actions={
        <>
          <Button icon="chat" onClick={() => setChatWanted(!withChat)}>
            {withChat ? t('Hide test chat', 'Ocultar prueba') : t('Test chat', 'Chat de prueba')}
          </Button>
          {unsaved && (
            <>
              <ConfirmButton
                verb={t('Discard', 'Descartar')}
                question={t(
                  'Discard the changes that you have not saved?',
                  '¿Descartar los cambios sin guardar?',
                )}
                onConfirm={() => action.mutate(editor.discard)}
              />
              <Button busy={action.isPending} onClick={() => action.mutate(() => editor.save())}>
                {t('Save draft', 'Guardar borrador')}
              </Button>
            </>
          )}
          <Button
            look="primary"
            icon="upload"
            disabled={action.isPending || (!unsaved && agent.currentVersion === agent.publishedVersion)}
            onClick={() => action.mutate(review)}
          >
            {t('Publish', 'Publicar')}
          </Button>
        </>
      }
    >
      <EditorNotices editor={editor} action={action} />
      <ErrorNotice error={action.error} form={issues} names={names} />
      <Tabs
        base={path}
        current={tab}
        tabs={{
          settings: t('Settings', 'Ajustes'),
          rules: names.rules,
          intents: names.intents,
          flow: names.flow,
          unanswered: t('Unanswered', 'Sin respuesta'),
          checks: names.checks,
          versions: t('Versions', 'Versiones'),
        }}
      />
      <div className={`agent-editor ${withChat ? 'with-chat' : ''}`}>
        <div className="stack">
          <FormIssuesContext value={issues}>
            <Tab editor={editor} />
          </FormIssuesContext>
        </div>
        <TestChat editor={editor} hidden={!withChat} />
      </div>
      {publishing && (
        <CloseDialog value={() => setPublishing(false)}>
          <PublishDialog agent={agent} />
        </CloseDialog>
      )}
    </Page>
  );
}
