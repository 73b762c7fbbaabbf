import { Fragment, type ReactNode, useState } from 'react';
import { request } from '../api/client.js';
import { gql, type ResultOf } from '../api/graphql.js';
import { useAction } from '../api/queries.js';
import { SaveAsCheck } from '../checks/save-as-check.js';
import { silenceText } from '../draft/silence.js';
import type { Editor } from '../draft/use-editor.js';
import { TRACE, Trace } from '../runs/trace.js';
import { t } from '../state/language.js';
import { Button } from '../ui/button.js';
import { Bubble, Composer, Thread } from '../ui/chat.js';
import { mapByIndex } from '../ui/layout.js';
import { Empty, Notice } from '../ui/states.js';
import { problemText } from '../words/index.js';

const TRY = gql(
  `mutation TryAgent($agent: ID!, $message: String, $timeout: Boolean, $session: ID, $version: Int) {
  tryAgent(agent: $agent, message: $message, timeout: $timeout, sessionId: $session, version: $version) {
    id sessionId inputMessage silentMinutes followUpMinutes problem { code params message } replies { text buttons } ...Trace
  }
}`,
  [TRACE],
);
type Turn = ResultOf<typeof TRY>['tryAgent'];

export function TestChat({ editor, hidden }: { editor: Editor; hidden: boolean }): ReactNode {
  const [turns, setTurns] = useState<Turn[]>([]);
  const action = useAction();
  const { id: agent, currentVersion: version } = editor.agent;
  const session = turns.at(-1)?.sessionId;
  const title = t('Test chat', 'Chat de prueba');
  const waiting = turns.at(-1)?.followUpMinutes;
  const take = async (input: { message: string } | { timeout: true }): Promise<void> => {
    const { tryAgent } = await request(TRY, { agent, session, version, ...input });
    setTurns((earlier) => [...earlier, tryAgent]);
  };
  const send = (message: string): Promise<void> => take({ message });
  return (
    <section className="chat test-chat" hidden={hidden} aria-label={title}>
      <div className="heading">
        <div className="grow">
          <h2>{title}</h2>
          <small>
            {editor.unsaved
              ? t('Save the draft to try your changes', 'Guarda el borrador para probar tus cambios')
              : t(`With version ${version}`, `Con la versión ${version}`)}
          </small>
        </div>
        {session && (
          <div className="row">
            <SaveAsCheck session={session} onSaved={editor.reload} />
            <Button
              icon="undo"
              label={t('Start again', 'Empezar de nuevo')}
              disabled={action.isPending}
              onClick={() => setTurns([])}
            />
          </div>
        )}
      </div>
      <Thread last={turns.length}>
        {turns.length === 0 && (
          <Empty icon="chat" title={t('Write as a customer would', 'Escribe como lo haría un cliente')}>
            {t(
              'You will see how each reply came about. Bookings and records made here are real.',
              'Verás cómo se llegó a cada respuesta. Las reservas y los registros que hagas aquí son reales.',
            )}
          </Empty>
        )}
        {turns.map((turn) => (
          <Fragment key={turn.id}>
            {turn.silentMinutes ? (
              <Notice tone="plain">{silenceText(turn.silentMinutes)}</Notice>
            ) : (
              <Bubble side="end" text={turn.inputMessage} />
            )}
            {mapByIndex(turn.replies, (reply) => (
              <Bubble
                side="start"
                markdown
                {...reply}
                onPress={(label) => action.isPending || action.mutate(() => send(label))}
              />
            ))}
            {turn.problem && <Notice tone="warn">{problemText(turn.problem)}</Notice>}
            <Trace run={turn} flow={editor.agent.config.flow} />
          </Fragment>
        ))}
        {waiting && (
          <div>
            <Button disabled={action.isPending} onClick={() => action.mutate(() => take({ timeout: true }))}>
              {t('Simulate', 'Simular')} {silenceText(waiting)}
            </Button>
          </div>
        )}
      </Thread>
      <Composer
        label={t('Write a test message', 'Escribe un mensaje de prueba')}
        action={action}
        onSend={send}
      />
    </section>
  );
}
